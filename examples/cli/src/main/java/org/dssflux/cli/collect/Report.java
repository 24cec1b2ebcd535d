package org.dssflux.cli.collect;

import static org.dssflux.codec.buffer.DssTypes.NODE_STAT;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.Field.item;

import java.util.List;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.transport.proc.ProcessSample;

/** One round of an agent's samples. It is complete, so a process that it lacks has ended. */
record Report(String host, NodeStats node, List<ProcessSample> processes) {
    private static final MessageCodec<ProcessSample> PROCESS = MessageCodec.of(
            ProcessSample::new,
            item(PSTAT, ProcessSample::stats),
            item(STRING, ProcessSample::job),
            item(STRING, ProcessSample::slurmJob),
            item(STRING, ProcessSample::user),
            item(STRING, ProcessSample::host));

    static final MessageCodec<Report> CODEC = MessageCodec.of(
            Report::new,
            item(STRING, Report::host),
            item(NODE_STAT, Report::node),
            item(PROCESS.repeated(), Report::processes));

    /** The largest payload that fits a frame together with the rest of its batch in a log. */
    static final int MAX_BYTES = FrameOptions.defaults().maxFrameBytes() - 64 * 1024;

    /** Described, so that a recording decodes without a schema. */
    static final Topic<Report> TOPIC = Topic.of(300, CODEC).withMode(Mode.DESCRIBED);
}
