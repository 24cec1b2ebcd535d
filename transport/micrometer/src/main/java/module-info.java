/** Observations and meters. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Micrometer has no module descriptors.
module org.dssflux.micrometer {
    requires transitive org.dssflux.transport.core;
    requires transitive micrometer.core;
    requires transitive micrometer.observation;
    requires micrometer.commons;
    requires static com.google.errorprone.annotations;

    exports org.dssflux.transport.micrometer;
}
