/** Statistics of processes and hosts, read from {@code /proc}. */
module org.dssflux.stats {
    requires transitive org.dssflux.codec;

    exports org.dssflux.transport.proc;

    opens org.dssflux.transport.proc to
            org.dssflux.codec;
}
