package org.dssflux.transport.log;

/**
 * Where a feed stands in a log.
 *
 * @param millis when it was last claimed or, to a minute, stored to
 */
public record Standing(long epoch, long position, long millis) {}
