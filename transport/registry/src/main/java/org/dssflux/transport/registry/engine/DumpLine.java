package org.dssflux.transport.registry.engine;

/** One string of a dump. Names and values may be long, so it is put into words only when its reader is ready. */
@FunctionalInterface
public interface DumpLine {
    /** Returns the string. It needs no lock and no pin. */
    String text();
}
