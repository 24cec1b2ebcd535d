/** {@code dss report} and {@code dss run}. */
@NullMarked
package org.dssflux.cli.report;

import org.jspecify.annotations.NullMarked;
