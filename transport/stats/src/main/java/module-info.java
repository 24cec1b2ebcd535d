/** Statistics of processes and hosts, read from {@code /proc}. */
module org.dssflux.stats {
    requires transitive org.dssflux.transport.core;
    requires io.netty.common;
    requires static com.google.errorprone.annotations;

    exports org.dssflux.transport.proc;
    exports org.dssflux.transport.stats;
    exports org.dssflux.transport.report;

    opens org.dssflux.transport.proc to
            org.dssflux.codec;
}
