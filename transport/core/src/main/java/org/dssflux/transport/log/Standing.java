package org.dssflux.transport.log;

/**
 * Where a feed stands in a log.
 *
 * @param millis when it was last claimed or stored to
 */
public record Standing(long epoch, long position, long millis) {}
