/** Open MPI's DSS buffers and MPI's datatypes, as a synchronous core and as Reactor operators. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Reactor has no module descriptors.
module org.dssflux.codec {
    requires transitive io.netty.buffer;
    requires transitive io.netty.common;
    requires transitive org.reactivestreams;
    requires transitive reactor.core;
    requires static transitive org.jspecify;
    requires static reactor.test;

    exports org.dssflux.codec;
    exports org.dssflux.codec.datatype;
    exports org.dssflux.codec.value;
    exports org.dssflux.codec.buffer;
    exports org.dssflux.codec.frame;
    exports org.dssflux.codec.flux;
    exports org.dssflux.codec.testkit;
}
