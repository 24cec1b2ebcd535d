package org.dssflux.transport.spring;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.dssflux.transport.Limits;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code dssflux}. An unknown one fails the start, since a misspelt {@code ssl} would turn TLS off.
 *
 * @param server The server.
 * @param clients Clients by name. Each is an OobClient bean with that name as its qualifier.
 */
@ConfigurationProperties(prefix = "dssflux", ignoreUnknownFields = false)
public record DssfluxProperties(
        @DefaultValue ServerProperties server, @DefaultValue Map<String, ClientProperties> clients) {
    /**
     * The properties under {@code dssflux.server}.
     *
     * @param enabled Whether to start a server. Turn it off to run an application with handlers without one.
     * @param port Port to listen on, or 0 for a free one. Without a port there is no server.
     * @param host Address to listen on. Use 0.0.0.0 for all.
     * @param advertise Host, or host:port, under which others reach the server, if that is another.
     * @param keyFile File from "dss keygen", which gives mutual TLS among its holders.
     * @param sslBundle Name of the SSL bundle with the server's certificate. If it has a trust store, clients need a certificate too.
     * @param clientAuth Whether clients need a certificate. By default they do if the bundle has a trust store.
     * @param limits Limits and timeouts.
     */
    public record ServerProperties(
            @DefaultValue("true") boolean enabled,
            @Nullable Integer port,
            @DefaultValue("127.0.0.1") String host,
            @Nullable String advertise,
            @Nullable String keyFile,
            @Nullable String sslBundle,
            @Nullable Boolean clientAuth,
            @DefaultValue LimitProperties limits) {}

    /**
     * The properties under {@code dssflux.clients.NAME}.
     *
     * @param contacts Servers to try in turn: each is host:port, a contact URI, or a file that holds one.
     * @param headers Headers for every call.
     * @param keyFile File from "dss keygen", which gives mutual TLS among its holders.
     * @param sslBundle Name of the SSL bundle with the authorities to trust, and any certificate to show.
     * @param limits Limits and timeouts.
     */
    public record ClientProperties(
            @DefaultValue List<String> contacts,
            @DefaultValue Map<String, String> headers,
            @Nullable String keyFile,
            @Nullable String sslBundle,
            @DefaultValue LimitProperties limits) {
        /** Shows no header's value. */
        @Override
        public String toString() {
            return "ClientProperties" + contacts;
        }
    }

    /**
     * Those of the {@link Limits} that are not to have their defaults.
     *
     * @param handshakeTimeout How long connecting and each handshake may take.
     * @param silenceTimeout How long a peer may send nothing before its connection counts as lost.
     * @param resumeTimeout How long a session outlives its connection, and a call waits for a server.
     * @param closeTimeout How long a close waits for what is in flight.
     * @param maxSessions How many peers a server takes.
     * @param maxStreams How many streams, and how many requests, each end of a session may have open.
     * @param maxWindowSize How far a stream's window may grow.
     * @param maxMemorySize Budget for everything that is held for peers.
     * @param maxQueuedSize How much of one-way messages may wait for one peer.
     * @param maxFrameSize Largest message, in both directions.
     * @param maxDecodedSize Most that one incoming message may take once decoded.
     * @param maxDepth How deep an incoming message may nest.
     */
    public record LimitProperties(
            @Nullable Duration handshakeTimeout,
            @Nullable Duration silenceTimeout,
            @Nullable Duration resumeTimeout,
            @Nullable Duration closeTimeout,
            @Nullable Integer maxSessions,
            @Nullable Integer maxStreams,
            @Nullable DataSize maxWindowSize,
            @Nullable DataSize maxMemorySize,
            @Nullable DataSize maxQueuedSize,
            @Nullable DataSize maxFrameSize,
            @Nullable DataSize maxDecodedSize,
            @Nullable Integer maxDepth) {
        Limits toLimits() {
            Limits all = Limits.defaults();
            all = set(all, "handshake-timeout", handshakeTimeout, Limits::withHandshakeTimeout);
            all = set(all, "silence-timeout", silenceTimeout, Limits::withSilenceTimeout);
            all = set(all, "resume-timeout", resumeTimeout, Limits::withResumeTimeout);
            all = set(all, "close-timeout", closeTimeout, Limits::withCloseTimeout);
            all = set(all, "max-sessions", maxSessions, Limits::withMaxSessions);
            all = set(all, "max-streams", maxStreams, Limits::withMaxStreams);
            all = set(all, "max-window-size", maxWindowSize, (to, size) -> to.withMaxWindowBytes(intBytes(size)));
            all = set(all, "max-memory-size", maxMemorySize, (to, size) -> to.withMaxMemoryBytes(size.toBytes()));
            all = set(all, "max-queued-size", maxQueuedSize, (to, size) -> to.withMaxQueuedBytes(intBytes(size)));
            all = set(all, "max-frame-size", maxFrameSize, (to, size) -> to.withMaxFrameBytes(intBytes(size)));
            all = set(all, "max-decoded-size", maxDecodedSize, (to, size) -> to.withMaxDecodedBytes(size.toBytes()));
            return set(all, "max-depth", maxDepth, Limits::withMaxDepth);
        }

        private static int intBytes(DataSize size) {
            if (size.toBytes() != (int) size.toBytes()) {
                throw new IllegalArgumentException("this limit must be below 2GB");
            }
            return (int) size.toBytes();
        }

        private static <T> Limits set(
                Limits limits, String name, @Nullable T value, BiFunction<Limits, T, Limits> setter) {
            try {
                return value == null ? limits : setter.apply(limits, value);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("limits." + name + ": " + e.getMessage(), e);
            }
        }
    }
}
