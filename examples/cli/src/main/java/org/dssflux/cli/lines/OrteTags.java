package org.dssflux.cli.lines;

import static org.dssflux.codec.buffer.DssTypes.BUFFER;
import static org.dssflux.codec.buffer.DssTypes.BYTE;
import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;
import static org.dssflux.codec.buffer.DssTypes.INT;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT8;
import static org.dssflux.codec.buffer.DssTypes.JOBID;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.NULLABLE_STRING;
import static org.dssflux.codec.buffer.DssTypes.PID;
import static org.dssflux.codec.buffer.DssTypes.SIZE;
import static org.dssflux.codec.buffer.DssTypes.UINT;
import static org.dssflux.codec.buffer.DssTypes.UINT32;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.codec.buffer.DssTypes.VALUE;
import static org.dssflux.codec.buffer.DssTypes.VPID;
import static org.dssflux.transport.orte.OrteTypes.CMD;
import static org.dssflux.transport.orte.OrteTypes.EXIT_CODE;
import static org.dssflux.transport.orte.OrteTypes.IOF_TAG;
import static org.dssflux.transport.orte.OrteTypes.JOB;
import static org.dssflux.transport.orte.OrteTypes.PROC_STATE;
import static org.dssflux.transport.orte.OrteTypes.SIGNATURE;
import static org.dssflux.transport.orte.OrteTypes.TAG;

import java.util.Map;
import java.util.function.Consumer;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.ProcessName;

/** The plain payloads on Open MPI's own tags, from 3.0 to 4.1. */
final class OrteTags {
    static final int COMMAND = 1;
    static final int CALLBACK = 10;
    static final int BROADCAST = 15;
    static final int REPLY = 26;

    /** What a compressed broadcast holds. */
    static final PayloadLayout BROADCAST_BODY = PayloadItems.layout(OrteTags::broadcastBody);

    private static final int SUBSCRIPTION_BITS = 0xC000;

    private OrteTags() {}

    /** Returns the layout of each tag. A daemon's reply has none until its request is known. */
    static Map<Integer, PayloadLayout> layouts() {
        return Map.of(
                COMMAND,
                PayloadItems.layout(OrteTags::command),
                2,
                PayloadItems.layout(OrteTags::output),
                3,
                PayloadItems.layout(OrteTags::output),
                5,
                PayloadItems.layout(OrteTags::stateUpdate),
                CALLBACK,
                PayloadItems.layout(OrteTags::callback),
                BROADCAST,
                PayloadItems.layout(in -> perhapsCompressed(in, OrteTags::broadcastBody)),
                REPLY,
                payload -> {
                    throw new DssException("a reply's types depend on its request; name that with --reply-to");
                },
                27,
                PayloadItems.layout(OrteTags::nameRequest),
                28,
                PayloadItems.layout(in -> in.take(INT, INT).toEnd(NAME, VALUE)));
    }

    private static void command(PayloadItems in) {
        int command = in.value(CMD);
        switch (command) {
            case 1, 7, 11, 19, 31, 32, 33 -> {}
            case 2, 22 -> in.toEnd(NAME);
            case 3 -> in.take(JOBID, INT32);
            case 4 -> launch(in);
            case 14, 18 -> in.take(JOBID);
            case 15 -> in.take(NULLABLE_STRING);
            case 16 -> in.take(JOBID, VPID);
            default -> throw unknown("daemon command " + command);
        }
    }

    private static void launch(PayloadItems in) {
        in.take(NULLABLE_STRING);
        boolean withHosts = in.value(INT8) != 0;
        if (withHosts) {
            in.take(UINT8, UINT8, NULLABLE_STRING, NULLABLE_STRING);
            boolean withTopologies = in.value(NULLABLE_STRING) != null;
            in.times(withTopologies ? 1 : 0, BUFFER).take(BYTE_OBJECT);
        }
        boolean withEarlierJobs = in.value(INT8) != 0;
        in.times(withEarlierJobs ? 1 : 0, BUFFER);
        if (in.value(JOB).procs().isEmpty()) {
            in.take(NULLABLE_STRING);
        }
        in.toEnd(BUFFER);
    }

    private static void output(PayloadItems in) {
        if ((in.value(IOF_TAG) & SUBSCRIPTION_BITS) != 0) {
            in.toEnd(NAME);
        } else {
            in.toEnd(NAME, BYTE);
        }
    }

    private static void stateUpdate(PayloadItems in) {
        int command = in.value(UINT8);
        if (command == 3) {
            in.take(JOBID).toEnd(VPID);
        } else if (command != 2) {
            throw unknown("launcher command " + command);
        }
        while (in.more()) {
            in.take(JOBID);
            while (in.more() && in.value(VPID) != ProcessName.INVALID) {
                in.take(PID, PROC_STATE, EXIT_CODE);
            }
        }
    }

    private static void callback(PayloadItems in) {
        in.take(NAME).times(in.value(INT32), VALUE).take(NULLABLE_STRING, NULLABLE_STRING);
        if (in.more()) {
            perhapsCompressed(in, rest -> rest.take(Topology.TYPE));
        }
    }

    private static void perhapsCompressed(PayloadItems in, Consumer<PayloadItems> plain) {
        if (in.value(INT8) == 0) {
            plain.accept(in);
        } else {
            in.take(SIZE, SIZE, UINT8);
        }
    }

    private static void broadcastBody(PayloadItems in) {
        long tag = in.take(SIGNATURE).value(TAG);
        if (tag != COMMAND) {
            throw unknown("a broadcast for tag " + tag);
        }
        command(in);
    }

    private static void nameRequest(PayloadItems in) {
        int command = in.take(INT).value(UINT8);
        switch (command) {
            case 1 -> range(in.take(NAME)).take(INT).toEnd(VALUE);
            case 2 ->
                range(in.take(JOBID)).times(in.value(UINT32), NULLABLE_STRING).toEnd(VALUE);
            case 3 ->
                in.take(NAME, INT).times(in.value(UINT32), NULLABLE_STRING).toEnd(VALUE);
            case 4 -> in.take(NAME);
            default -> throw unknown("name-service command " + command);
        }
    }

    /** 3.x sends a UINT, whose width tag is no range. */
    private static PayloadItems range(PayloadItems in) {
        return in.take(in.ahead().read(UINT8) == INT32.id() ? UINT : UINT8);
    }

    private static DssException unknown(String what) {
        return new DssException("the types of " + what + " are not built in");
    }
}
