/**
 * The registry itself: synchronous, with no network and no Reactor. {@link
 * org.dssflux.transport.registry.engine.Engine} is the way in, and its lock guards everything else here.
 */
@NullMarked
package org.dssflux.transport.registry.engine;

import org.jspecify.annotations.NullMarked;
