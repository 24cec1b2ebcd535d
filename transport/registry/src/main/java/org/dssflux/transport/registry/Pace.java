package org.dssflux.transport.registry;

/** Where a reader's values are delivered, and how many steps of its result are taken at a time. */
enum Pace {
    /** On Reactor's bounded elastic scheduler, where a subscriber may block. */
    APART,
    /** On the thread that asks for them or causes them. */
    INLINE,
    /** The same for a short while, and then on Reactor's parallel scheduler, so that an event loop is soon free. */
    IN_TURNS
}
