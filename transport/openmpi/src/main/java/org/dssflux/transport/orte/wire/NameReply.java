package org.dssflux.transport.orte.wire;

import static org.dssflux.codec.buffer.DssTypes.INT;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.VALUE;
import static org.dssflux.codec.buffer.Field.item;

import java.util.List;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;

/**
 * The name service's answer.
 *
 * @param room the request's room number
 * @param status one of Open MPI's error codes
 * @param found what a lookup found
 */
public record NameReply(int room, int status, List<Found> found) {
    /** One entry, and who published it. */
    public record Found(ProcessName owner, KeyValue entry) {}

    /** The RML tag of replies. */
    public static final int TAG = 28;

    /** The request was carried out. */
    public static final int SUCCESS = 0;

    /** A limit of the server was reached. */
    public static final int OUT_OF_RESOURCE = -2;

    /** The request made no sense. */
    public static final int BAD_PARAM = -5;

    /** None of a lookup's keys is published. */
    public static final int NOT_FOUND = -13;

    private static final MessageCodec<Found> FOUND =
            MessageCodec.of(Found::new, item(NAME, Found::owner), item(VALUE, Found::entry));

    /** A whole payload. */
    public static final MessageCodec<NameReply> CODEC = MessageCodec.of(
            NameReply::new,
            item(INT, NameReply::room),
            item(INT, NameReply::status),
            item(FOUND.repeated(), NameReply::found));

    /** Returns a reply with no names. */
    public static NameReply of(int room, int status) {
        return new NameReply(room, status, List.of());
    }
}
