/** The benchmark suites. {@code examples/benchmarks/run} builds and starts them; {@code docs/performance.md} has the method. */
@NullMarked
package org.dssflux.benchmarks;

import org.jspecify.annotations.NullMarked;
