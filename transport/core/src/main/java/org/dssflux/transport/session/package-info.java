/** Streams, credit and resumption: state machines over a link, with no socket in them. Not API. */
@NullMarked
package org.dssflux.transport.session;

import org.jspecify.annotations.NullMarked;
