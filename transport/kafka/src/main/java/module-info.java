/** A Kafka {@code Serde} for any codec, and a feed store that writes to a topic. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Kafka has no module descriptors.
module org.dssflux.kafka {
    requires transitive org.dssflux.transport.core;
    requires transitive kafka.clients;
    requires static com.google.errorprone.annotations;

    exports org.dssflux.transport.kafka;
}
