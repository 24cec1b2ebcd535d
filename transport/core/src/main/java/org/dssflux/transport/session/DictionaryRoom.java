package org.dssflux.transport.session;

/**
 * The memory that one end of a compact stream sets aside for its dictionaries. They cannot be taken back, so it grows only as
 * they fill it, and only while the budget is little used. A stream without any just takes a few more bytes.
 */
final class DictionaryRoom {
    private static final int FIRST_BYTES = 4 * 1024;
    private static final int GROWTH = 4;

    /** The weight of the longest string that a dictionary takes. */
    private static final int ENTRY_BYTES = 128;

    private final Claim claim;
    private int bytes;

    DictionaryRoom(Account account) {
        this.claim = account.claim();
    }

    /** Returns the room that there is now. */
    int growIfFull(long used, int most) {
        int next = Math.min(most, Math.max(FIRST_BYTES, GROWTH * bytes));
        if (bytes - used < ENTRY_BYTES && next > bytes && claim.tryRaise(next, Use.DICTIONARY)) {
            bytes = next;
        }
        return bytes;
    }

    void release() {
        claim.release();
    }
}
