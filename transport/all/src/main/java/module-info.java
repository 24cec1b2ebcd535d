/** The whole transport: the core, the Open MPI client, the registry and the statistics. */
module org.dssflux.transport {
    requires transitive org.dssflux.transport.core;
    requires transitive org.dssflux.openmpi;
    requires transitive org.dssflux.registry;
    requires transitive org.dssflux.stats;
}
