package org.dssflux.transport.link;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.TlsFiles;
import org.dssflux.transport.pem.Pem;
import org.dssflux.transport.pem.Reloading;
import org.dssflux.transport.pem.SharedKey;
import org.jspecify.annotations.Nullable;

/**
 * The TLS of one server or client. Each connection asks for its context anew.
 *
 * @param server for connections that come in, if they are to have TLS
 * @param client for those that go out
 * @param sharedKey whether the client trusts only a key file's certificate, which names no host
 */
public record Tls(
        @Nullable Supplier<SslContext> server, @Nullable Supplier<SslContext> client, boolean sharedKey) {
    /** No TLS. */
    public static final Tls NONE = new Tls(null, null, false);

    private static final String FILE_RULES = "TLS files must exist and be PEM, and a key PKCS #8 without a password";

    /** An end without a certificate has only a client's context. */
    private record Contexts(Optional<SslContext> server, SslContext client) {}

    /** Returns mutual TLS among the holders of a key file. */
    public static Tls ofKeyFile(Path file) {
        return of(Reloading.of(List.of(file), SharedKey::read, read -> contexts(new SharedKey(read.get(0)))), true);
    }

    /** Returns TLS with a site's own certificates. */
    public static Tls of(TlsFiles files) {
        List<Path> paths = Stream.of(files.certificate(), files.key(), files.authorities())
                .flatMap(Optional::stream)
                .toList();
        return of(
                Reloading.of(paths, path -> Pem.read(path, "file", FILE_RULES), read -> contexts(files, read)), false);
    }

    private static Tls of(Supplier<Contexts> latest, boolean sharedKey) {
        Supplier<SslContext> server = () -> latest.get().server().orElseThrow();
        return new Tls(
                latest.get().server().isPresent() ? server : null,
                () -> latest.get().client(),
                sharedKey);
    }

    private static Contexts contexts(SharedKey shared) {
        SslContextBuilder server =
                SslContextBuilder.forServer(shared.key(), shared.certificate()).clientAuth(ClientAuth.REQUIRE);
        SslContextBuilder client = SslContextBuilder.forClient().keyManager(shared.key(), shared.certificate());
        return new Contexts(
                Optional.of(build(server.trustManager(shared).protocols("TLSv1.3"))),
                build(client.trustManager(shared).protocols("TLSv1.3")));
    }

    /** {@code read} has the certificate, the key and the authorities, as far as they are given. */
    private static Contexts contexts(TlsFiles files, List<Pem> read) {
        SslContextBuilder client = SslContextBuilder.forClient();
        Optional<SslContextBuilder> server = Optional.empty();
        try {
            if (files.certificate().isPresent()) {
                List<X509Certificate> chain = read.get(0).certificates();
                PrivateKey key = read.get(1).keyOf(chain.get(0));
                client.keyManager(key, chain);
                server = Optional.of(SslContextBuilder.forServer(key, chain));
            }
            if (files.authorities().isPresent()) {
                List<X509Certificate> trusted = read.get(read.size() - 1).certificates();
                client.trustManager(trusted);
                server.ifPresent(builder -> builder.trustManager(trusted).clientAuth(ClientAuth.REQUIRE));
            }
        } catch (GeneralSecurityException e) {
            throw new DssException(e.getMessage() + "; " + FILE_RULES, e);
        }
        return new Contexts(server.map(Tls::build), build(client));
    }

    private static SslContext build(SslContextBuilder builder) {
        try {
            return builder.build();
        } catch (SSLException e) {
            throw new DssException("cannot set TLS up: " + Text.printable(String.valueOf(e.getCause())), e);
        }
    }

    /** Returns this with a source of contexts in place of the one for the same side. */
    public Tls with(Supplier<SslContext> contexts) {
        return contexts.get().isServer() ? new Tls(contexts, client, sharedKey) : new Tls(server, contexts, false);
    }

    @Nullable
    SslHandler forCaller(ByteBufAllocator allocator) {
        return server == null ? null : server.get().newHandler(allocator);
    }

    @Nullable
    SslHandler forDialling(ByteBufAllocator allocator, InetSocketAddress address) {
        if (client == null) {
            return null;
        }
        SslHandler handler = client.get().newHandler(allocator, address.getHostString(), address.getPort());
        SSLParameters parameters = handler.engine().getSSLParameters();
        // The JDK takes null to mean "unchanged", and Netty's default is to check.
        parameters.setEndpointIdentificationAlgorithm(sharedKey ? "" : "HTTPS");
        handler.engine().setSSLParameters(parameters);
        return handler;
    }
}
