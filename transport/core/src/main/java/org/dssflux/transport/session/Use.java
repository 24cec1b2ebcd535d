package org.dssflux.transport.session;

/** What memory is held for. A use may fill the budget only so far, which keeps room for those after it. */
enum Use {
    /** The dictionaries of compact streams, which only save bytes. */
    DICTIONARY(24),
    /** Bytes that wait for a subscriber who has not asked for them. */
    BACKLOG(40),
    /** Values on their way out, behind others that the receiver has not taken or that handlers are still making. */
    AHEAD(48),
    /** The next value on its way out, and messages that are queued. */
    SENDING(52),
    /** The next value on its way out, for which the receiver is known to wait. It may go beyond the budget. */
    AWAITED(56),
    /** Values on their way to a subscriber who has asked, which may go beyond the budget, and a few bytes behind them. */
    RECEIVING(52),
    /** The little with which a stream keeps moving. */
    TRICKLE(60),
    /** The same for a request. */
    REQUEST(Use.PARTS);

    /** The budget is divided into this many parts. */
    static final int PARTS = 64;

    /** The most that counts as little. */
    static final int SMALL_BYTES = 4 * 1024;

    final int parts;

    Use(int parts) {
        this.parts = parts;
    }
}
