package org.dssflux.transport.link;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/**
 * The TLS of one server or client.
 *
 * @param server for connections that come in, if they are to have TLS
 * @param client for those that go out
 * @param sharedKey whether the client trusts only a key file's certificate, which names no host
 */
public record Tls(@Nullable SslContext server, @Nullable SslContext client, boolean sharedKey) {
    /** No TLS. */
    public static final Tls NONE = new Tls(null, null, false);

    private static final int MAX_KEY_FILE_BYTES = 64 * 1024;

    /** Returns mutual TLS among the holders of a key file. */
    public static Tls ofKeyFile(Path file) {
        String name = Text.printable(file.toString());
        byte[] pem;
        try (InputStream in = Files.newInputStream(file)) {
            // A key that was pasted often has spaces around its lines, which Netty would take for part of it.
            pem = new String(in.readNBytes(MAX_KEY_FILE_BYTES), StandardCharsets.US_ASCII)
                    .lines()
                    .map(String::strip)
                    .collect(Collectors.joining("\n"))
                    .getBytes(StandardCharsets.US_ASCII);
        } catch (NoSuchFileException e) {
            throw new DssException("there is no key file " + name + "; dss keygen makes one", e);
        } catch (IOException e) {
            throw new DssException("cannot read the key file " + name + ": " + Text.printable(e.toString()), e);
        }
        try {
            SslContextBuilder server =
                    SslContextBuilder.forServer(stream(pem), stream(pem)).clientAuth(ClientAuth.REQUIRE);
            SslContextBuilder client = SslContextBuilder.forClient().keyManager(stream(pem), stream(pem));
            return new Tls(trustingOnly(pem, server), trustingOnly(pem, client), true);
        } catch (IllegalArgumentException | SSLException e) {
            throw new DssException(
                    name
                            + " is not a key file: it needs a certificate and its private key in PEM, as dss keygen writes them",
                    e);
        }
    }

    private static SslContext trustingOnly(byte[] pem, SslContextBuilder builder) throws SSLException {
        return builder.trustManager(stream(pem)).protocols("TLSv1.3").build();
    }

    private static InputStream stream(byte[] bytes) {
        return new ByteArrayInputStream(bytes);
    }

    /** Returns this with a context in place of the one for the same side. */
    public Tls with(SslContext context) {
        return context.isServer() ? new Tls(context, client, sharedKey) : new Tls(server, context, false);
    }

    @Nullable
    SslHandler forCaller(ByteBufAllocator allocator) {
        return server == null ? null : server.newHandler(allocator);
    }

    @Nullable
    SslHandler forDialling(ByteBufAllocator allocator, InetSocketAddress address) {
        if (client == null) {
            return null;
        }
        SslHandler handler = client.newHandler(allocator, address.getHostString(), address.getPort());
        SSLParameters parameters = handler.engine().getSSLParameters();
        // The JDK takes null to mean "unchanged", and Netty's default is to check.
        parameters.setEndpointIdentificationAlgorithm(sharedKey ? "" : "HTTPS");
        handler.engine().setSSLParameters(parameters);
        return handler;
    }
}
