package org.dssflux.transport.spring;

import org.dssflux.transport.oob.OobServer;

/** A bean that changes the server's builder, after the properties, interceptors and handlers have been applied. */
@FunctionalInterface
public interface DssfluxServerCustomizer {
    /** Returns the builder to go on with. */
    OobServer.Builder customize(OobServer.Builder server);
}
