/**
 * The registry itself: synchronous, with no network and no Reactor. {@link
 * org.dssflux.transport.registry.engine.Engine} is the way in, and its lock guards every change.
 * Readers walk their results without it, on versions that {@code Timeline} keeps and {@code Holdings} counts.
 */
@NullMarked
package org.dssflux.transport.registry.engine;

import org.jspecify.annotations.NullMarked;
