/** Open MPI's DSS buffers and MPI's datatypes, as a synchronous core and as Reactor operators. */
// Reactor has no module descriptors, and the transport is built after this module.
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic", "module"})
module org.dssflux.codec {
    requires transitive io.netty.buffer;
    requires transitive io.netty.common;
    requires transitive org.reactivestreams;
    requires transitive reactor.core;
    requires static transitive org.jspecify;
    requires static com.google.errorprone.annotations;
    requires static reactor.test;

    exports org.dssflux.codec;
    exports org.dssflux.codec.datatype;
    exports org.dssflux.codec.value;
    exports org.dssflux.codec.buffer;
    exports org.dssflux.codec.frame;
    exports org.dssflux.codec.sync;
    exports org.dssflux.codec.flux;
    exports org.dssflux.codec.testkit;
    exports org.dssflux.codec.internal to
            org.dssflux.transport.core;
}
