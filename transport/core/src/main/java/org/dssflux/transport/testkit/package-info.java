/** Peers for tests, over a link that splits, stalls and cuts on command. It needs {@code reactor-test}. */
@NullMarked
package org.dssflux.transport.testkit;

import org.jspecify.annotations.NullMarked;
