package org.dssflux.transport.orte;

import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT8;
import static org.dssflux.codec.buffer.DssTypes.UINT16;
import static org.dssflux.codec.buffer.DssTypes.UINT32;
import static org.dssflux.codec.buffer.DssTypes.UINT8;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.List;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.TypeRegistry;
import org.dssflux.codec.value.ProcessName;

/** The types that Open MPI's runtime adds to DSS. They are the same from 3.0 to 4.1, in both modes. */
@CheckReturnValue
public final class OrteTypes {
    /** A count. */
    public static final DssType<Integer> COUNTER = INT32.alias(101, "counter");

    /** A {@linkplain Node#state() node's state}. */
    public static final DssType<Byte> NODE_STATE = INT8.alias(102, "node_state");

    /** A {@linkplain Proc#state() process's state}. */
    public static final DssType<Long> PROC_STATE = UINT32.alias(103, "proc_state");

    /** A {@linkplain Job#state() job's state}. */
    public static final DssType<Integer> JOB_STATE = INT32.alias(104, "job_state");

    /** A process's exit code. */
    public static final DssType<Integer> EXIT_CODE = INT32.alias(105, "exit_code");

    /** One program of a job. */
    public static final DssType<App> APP = DssType.custom(107, "app", RecordFormat::writeApp, RecordFormat::readApp);

    /** A job. */
    public static final DssType<Job> JOB = DssType.custom(110, "job", RecordFormat::writeJob, RecordFormat::readJob);

    /** A host. */
    public static final DssType<Node> NODE =
            DssType.custom(111, "node", RecordFormat::writeNode, RecordFormat::readNode);

    /** A process. */
    public static final DssType<Proc> PROC =
            DssType.custom(112, "proc", RecordFormat::writeProc, RecordFormat::readProc);

    /** How a job was placed. */
    public static final DssType<JobMap> MAP = DssType.custom(113, "map", RecordFormat::writeMap, RecordFormat::readMap);

    /** An RML tag, inside a payload. */
    public static final DssType<Long> TAG = UINT32.alias(114, "tag");

    /** A command to a daemon. */
    public static final DssType<Integer> CMD = UINT8.alias(115, "cmd");

    /** Which stream forwarded output belongs to: 2 for stdout, 4 for stderr. */
    public static final DssType<Integer> IOF_TAG = UINT16.alias(116, "iof_tag");

    /** A numbered setting. */
    public static final DssType<Attribute> ATTR =
            DssType.custom(117, "attr", AttributeFormat::write, AttributeFormat::read);

    /** The recipients of a broadcast. */
    public static final DssType<List<ProcessName>> SIGNATURE =
            DssType.custom(118, "signature", RecordFormat::writeSignature, RecordFormat::readSignature);

    private OrteTypes() {}

    /**
     * Returns a registry that has these types as well.
     *
     * @throws IllegalArgumentException if it has one of their ids or names already
     */
    public static TypeRegistry addTo(TypeRegistry types) {
        return types.with(COUNTER, NODE_STATE, PROC_STATE, JOB_STATE, EXIT_CODE, TAG, CMD, IOF_TAG)
                .with(APP, JOB, NODE, PROC, MAP, ATTR, SIGNATURE);
    }
}
