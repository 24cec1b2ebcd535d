package org.dssflux.transport.orte.wire;

import static org.dssflux.codec.buffer.DssTypes.INT;
import static org.dssflux.codec.buffer.DssTypes.JOBID;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT;
import static org.dssflux.codec.buffer.DssTypes.UINT32;
import static org.dssflux.codec.buffer.DssTypes.UINT8;
import static org.dssflux.codec.buffer.DssTypes.VALUE;

import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ValueType;

/** A request to the name service. On the wire it follows an INT, the room number that its reply repeats. */
public sealed interface NameRequest {
    /** The RML tag of requests. */
    int TAG = 27;

    /** The range of a name that only its owner's job sees. */
    int RANGE_JOB = 3;

    /** The range that MPI uses by default. */
    int RANGE_SESSION = 4;

    /** The persistence of a name that stays until it is unpublished. */
    int INDEFINITE = 0;

    /** The persistence of a name that goes when it is first looked up. */
    int FIRST_READ = 1;

    /** The persistence of a name that goes with its owner. */
    int PROCESS = 2;

    /** The persistence of a name that goes with its job. */
    int JOB = 3;

    /** What the key of every option starts with. */
    String OPTION_PREFIX = "pmix.";

    /** The option that states the user. A name is seen only by requests that state the same. */
    String USER_ID = "pmix.euid";

    /** The option whose presence makes a lookup wait. */
    String WAIT = "pmix.wait";

    /**
     * Adds names.
     *
     * @param owner whose they are
     * @param range who sees them
     * @param persistence how long they stay
     * @param values the names, mixed with the options
     */
    record Publish(ProcessName owner, int range, int persistence, List<KeyValue> values) implements NameRequest {
        /** Writes the request; 3.x has a wide range. */
        public void write(DssWriter out, boolean wideRange) {
            writeRange(out.write(UINT8, 1).write(NAME, owner), range, wideRange)
                    .write(INT, persistence)
                    .write(VALUE.repeated(), values);
        }
    }

    /**
     * Asks for names.
     *
     * @param jobid the asker's job
     * @param range which no server looks at
     * @param keys the names wanted
     * @param values the options
     */
    record Lookup(long jobid, int range, List<String> keys, List<KeyValue> values) implements NameRequest {
        /** Writes the request; 3.x has a wide range. */
        public void write(DssWriter out, boolean wideRange) {
            writeKeys(writeRange(out.write(UINT8, 2).write(JOBID, jobid), range, wideRange), keys, values);
        }

        /** Tells whether it is to be held until there is a match. */
        public boolean waits() {
            return values.stream().anyMatch(option -> WAIT.equals(option.key()));
        }
    }

    /**
     * Removes names.
     *
     * @param owner whose to remove
     * @param range the one that they were published with
     * @param keys the names
     * @param values the options
     */
    record Unpublish(ProcessName owner, int range, List<String> keys, List<KeyValue> values) implements NameRequest {
        /** Writes the request. */
        public void write(DssWriter out) {
            writeKeys(out.write(UINT8, 3).write(NAME, owner).write(INT, range), keys, values);
        }
    }

    /**
     * Says that a process has ended, or with a wildcard rank a job. It gets no reply.
     *
     * @param ended its name
     */
    record Purge(ProcessName ended) implements NameRequest {}

    /** Returns the option that states a user. */
    static KeyValue user(long id) {
        return new KeyValue(USER_ID, ValueType.UINT32, id);
    }

    /** Returns the user that these options state, or C's invalid id. */
    static long userOf(List<KeyValue> options) {
        return options.stream()
                .filter(option -> USER_ID.equals(option.key()))
                .flatMap(option -> option.as(Number.class).stream())
                .map(id -> Integer.toUnsignedLong(id.intValue()))
                .findFirst()
                .orElse(ProcessName.INVALID);
    }

    /** Reads what follows the room number, as 3.x or 4.x writes it, or throws {@link DssFormatException}. */
    static NameRequest read(DssReader in) {
        long offset = in.offset();
        int command = in.read(UINT8);
        return switch (command) {
            case 1 -> new Publish(in.read(NAME), readRange(in), in.read(INT), in.read(VALUE.repeated()));
            case 2 -> new Lookup(in.read(JOBID), readRange(in), readKeys(in), in.read(VALUE.repeated()));
            case 3 -> new Unpublish(in.read(NAME), in.read(INT), readKeys(in), in.read(VALUE.repeated()));
            case 4 -> new Purge(in.read(NAME));
            default ->
                throw new DssFormatException(
                        DssFormatException.Reason.INVALID, offset, "expected a command of 1 to 4, found " + command);
        };
    }

    private static DssWriter writeRange(DssWriter out, int range, boolean wide) {
        return wide ? out.write(UINT, (long) range) : out.write(UINT8, range);
    }

    /** No range is 9, which is the width tag that a plain UINT starts with. */
    private static int readRange(DssReader in) {
        boolean wide = in.mode() == Mode.DESCRIBED
                ? in.peek().filter(item -> item.typeId() == UINT.id()).isPresent()
                : in.remaining().reader().read(UINT8) == ValueType.INT32.id();
        return wide ? in.read(UINT).intValue() : in.read(UINT8);
    }

    private static void writeKeys(DssWriter out, List<String> keys, List<KeyValue> options) {
        out.write(UINT32, (long) keys.size()).write(STRING.repeated(), keys).write(VALUE.repeated(), options);
    }

    private static List<String> readKeys(DssReader in) {
        long count = in.read(UINT32);
        List<String> keys = new ArrayList<>();
        while (keys.size() < count) {
            keys.add(in.read(STRING));
        }
        return keys;
    }
}
