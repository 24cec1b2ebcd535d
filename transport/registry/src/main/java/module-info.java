/** A registry of keyed values with watches and barriers, and a name server for Open MPI. */
module org.dssflux.registry {
    requires transitive org.dssflux.transport.core;
    requires org.dssflux.openmpi;
    requires static com.google.errorprone.annotations;

    exports org.dssflux.transport.registry;
    exports org.dssflux.transport.registry.model;
    exports org.dssflux.transport.registry.names;
}
