package org.dssflux.transport.spring;

import org.dssflux.transport.oob.OobClient;

/** A bean that changes each client's builder, after the properties and interceptors have been applied. */
@FunctionalInterface
public interface DssfluxClientCustomizer {
    /** Returns the builder to go on with, for the client of this name under {@code dssflux.clients}. */
    OobClient.Builder customize(String name, OobClient.Builder client);
}
