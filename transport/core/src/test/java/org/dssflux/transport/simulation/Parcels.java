package org.dssflux.transport.simulation;

import java.util.Optional;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.Bytes;

/** Carries a plan's values inside records, with a number and a label that show any slip of a delta or a dictionary. */
final class Parcels {
    /** How a call's two ends describe its values. */
    enum Wrapping {
        NONE,
        ONE_VERSION,
        TWO_VERSIONS
    }

    record Parcel(long number, String label, Bytes body) {}

    record LaterParcel(Bytes body, Optional<String> note, String label, long number) {}

    static final DssCodec<Bytes> FIRST = MessageCodec.of(Parcel.class)
            .map(
                    parcel -> checked(parcel.number(), parcel.label(), parcel.body()),
                    body -> new Parcel(numberOf(body), labelOf(body), body));

    static final DssCodec<Bytes> LATER = MessageCodec.of(LaterParcel.class)
            .map(
                    parcel -> checked(parcel.number(), parcel.label(), parcel.body()),
                    body -> new LaterParcel(body, Optional.empty(), labelOf(body), numberOf(body)));

    private Parcels() {}

    private static long numberOf(Bytes body) {
        return 1000L * Plan.indexOf(body) + body.size();
    }

    private static String labelOf(Bytes body) {
        return "label " + body.size() % 97;
    }

    private static Bytes checked(long number, String label, Bytes body) {
        if (number != numberOf(body) || !label.equals(labelOf(body))) {
            throw new IllegalStateException("value " + Plan.indexOf(body) + " came with " + number + " and " + label);
        }
        return body;
    }
}
