package org.dssflux.cli.json;

import static org.dssflux.cli.json.Scalars.FLOAT;
import static org.dssflux.cli.json.Scalars.INT16;
import static org.dssflux.cli.json.Scalars.INT32;
import static org.dssflux.cli.json.Scalars.INT64;
import static org.dssflux.cli.json.Scalars.LETTER;
import static org.dssflux.cli.json.Scalars.STRING;
import static org.dssflux.cli.json.Scalars.UINT32;
import static org.dssflux.cli.json.Scalars.UINT64;

import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Text;
import org.dssflux.codec.value.Timeval;

/** The notations of DSS's own records, under the field names of their C structs. */
public final class Records {
    public static final RecordNotation<Timeval> TIMEVAL =
            RecordNotation.of(Timeval.class).fields(INT64, "sec", "usec");

    public static final RecordNotation<ProcessName> NAME =
            RecordNotation.of(ProcessName.class).fields(UINT32, "jobid", "vpid");

    public static final RecordNotation<EnvVar> ENVAR =
            RecordNotation.of(EnvVar.class).fields(STRING, "name", "value").field("separator", LETTER);

    private static final Notation<String> SHORT_STRING = Notation.of(STRING::write, json -> {
        String text = STRING.read(json);
        if (text == null || Text.toBytes(text).length > ProcessStats.MAX_TEXT_BYTES) {
            throw json.unexpected("a string of at most " + ProcessStats.MAX_TEXT_BYTES + " bytes");
        }
        return text;
    });

    public static final RecordNotation<ProcessStats> PSTAT = RecordNotation.of(ProcessStats.class)
            .field("node", SHORT_STRING)
            .fields(INT32, "rank", "pid")
            .field("cmd", SHORT_STRING)
            .field("state", LETTER)
            .field("time", TIMEVAL)
            .field("priority", INT32)
            .field("num_threads", INT16)
            .fields(FLOAT, "pss", "vsize", "rss", "peak_vsize")
            .field("processor", INT16)
            .field("sample_time", TIMEVAL);

    private static final Notation<NodeStats.Disk> DISK = RecordNotation.of(NodeStats.Disk.class)
            .field("disk", STRING)
            .fields(UINT64, "num_reads_completed", "num_reads_merged", "num_sectors_read", "milliseconds_reading")
            .fields(UINT64, "num_writes_completed", "num_writes_merged", "num_sectors_written", "milliseconds_writing")
            .fields(UINT64, "num_ios_in_progress", "milliseconds_io", "weighted_milliseconds_io");

    private static final Notation<NodeStats.Interface> INTERFACE = RecordNotation.of(NodeStats.Interface.class)
            .field("net_interface", STRING)
            .fields(UINT64, "num_bytes_recvd", "num_packets_recvd", "num_recv_errs")
            .fields(UINT64, "num_bytes_sent", "num_packets_sent", "num_send_errs");

    public static final RecordNotation<NodeStats> NODE_STAT = RecordNotation.of(NodeStats.class)
            .fields(FLOAT, "la", "la5", "la15", "total_mem", "free_mem", "buffers", "cached")
            .fields(FLOAT, "swap_cached", "swap_total", "swap_free", "mapped")
            .field("sample_time", TIMEVAL)
            .field("diskstats", DISK.list())
            .field("netstats", INTERFACE.list());

    private Records() {}
}
