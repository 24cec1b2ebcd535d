package org.dssflux.transport.spring;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;

/** The TLS contexts of one SSL bundle, which are made again whenever Boot reloads it. */
record BundleTls(SslBundles bundles, String name) {
    Supplier<SslContext> forClient() {
        return following(bundle ->
                SslContextBuilder.forClient().keyManager(bundle.getManagers().getKeyManagerFactory()));
    }

    /** {@code clientAuth} is null to ask for a certificate if the bundle says whom to trust. */
    Supplier<SslContext> forServer(@Nullable Boolean clientAuth) {
        // It is decided once, so that a renewal without its trust store cannot open the port to all.
        boolean asks = clientAuth != null ? clientAuth : hasAuthorities(bundles.getBundle(name));
        return following(bundle -> {
            if (bundle.getStores().getKeyStore() == null) {
                throw new IllegalArgumentException(
                        "the SSL bundle " + name + " has no key store, which a server needs");
            }
            if (asks && !hasAuthorities(bundle)) {
                // The JDK's list would admit anybody who has a public certificate.
                throw new IllegalArgumentException("client-auth needs a trust store in the SSL bundle " + name);
            }
            return SslContextBuilder.forServer(bundle.getManagers().getKeyManagerFactory())
                    .clientAuth(asks ? ClientAuth.REQUIRE : ClientAuth.NONE);
        });
    }

    private static boolean hasAuthorities(SslBundle bundle) {
        return bundle.getStores().getTrustStore() != null;
    }

    private Supplier<SslContext> following(Function<SslBundle, SslContextBuilder> start) {
        AtomicReference<SslContext> latest = new AtomicReference<>(build(start, bundles.getBundle(name)));
        bundles.addBundleUpdateHandler(name, renewed -> latest.set(build(start, renewed)));
        return latest::get;
    }

    private SslContext build(Function<SslBundle, SslContextBuilder> start, SslBundle bundle) {
        String[] ciphers = bundle.getOptions().getCiphers();
        try {
            return start.apply(bundle)
                    .trustManager(bundle.getManagers().getTrustManagerFactory())
                    .protocols(bundle.getOptions().getEnabledProtocols())
                    .ciphers(ciphers == null ? null : List.of(ciphers))
                    .build();
        } catch (SSLException e) {
            throw new IllegalArgumentException("cannot use the SSL bundle " + name + ": " + e.getMessage(), e);
        }
    }
}
