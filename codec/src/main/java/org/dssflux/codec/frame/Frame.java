package org.dssflux.codec.frame;

import org.dssflux.codec.value.Bytes;

/**
 * A header and its payload, undecoded. Immutable, with no reference to count.
 *
 * @param header the header, whose length is the payload's
 * @param payload the bytes
 */
public record Frame(FrameHeader header, Bytes payload) {
    /** Refuses a header whose length is not the payload's. */
    public Frame {
        if (header.length() != payload.size()) {
            throw new IllegalArgumentException(
                    "the header says " + header.length() + " bytes, but the payload has " + payload.size());
        }
    }

    /** Returns a USER frame without names. A connection puts its own in. */
    public static Frame of(int tag, Bytes payload) {
        return new Frame(
                new FrameHeader(FrameType.USER, FrameHeader.NO_NAME, FrameHeader.NO_NAME, tag, 0, "", payload.size()),
                payload);
    }

    /** Returns the header's tag. */
    public int tag() {
        return header.tag();
    }

    /** Leaves out the payload, which may hold secrets. */
    @Override
    public String toString() {
        return "Frame[" + header.type() + " " + header.origin() + " to " + header.destination() + ", tag "
                + Integer.toUnsignedString(tag()) + ", " + payload.size() + " bytes]";
    }
}
