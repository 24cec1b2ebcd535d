package org.dssflux.transport;

import com.google.errorprone.annotations.CheckReturnValue;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of one end of TLS, for a builder's {@code tls} method. They are read again within a second of a change, so
 * certificates rotate without a restart. Immutable.
 */
@CheckReturnValue
public final class TlsFiles {
    private final @Nullable Path certificate;
    private final @Nullable Path key;
    private final @Nullable Path authorities;

    private TlsFiles(@Nullable Path certificate, @Nullable Path key, @Nullable Path authorities) {
        this.certificate = certificate;
        this.key = key;
        this.authorities = authorities;
    }

    /** Returns an end with a certificate chain, and its key in PKCS #8 without a password. They may be one file. */
    public static TlsFiles of(Path certificate, Path key) {
        return new TlsFiles(Objects.requireNonNull(certificate), Objects.requireNonNull(key), null);
    }

    /** Returns a client that shows no certificate, and trusts the servers that these authorities have signed. */
    public static TlsFiles trusting(Path authorities) {
        return new TlsFiles(null, null, Objects.requireNonNull(authorities));
    }

    /** Accepts only peers that these have signed. Without any, a server asks for no certificate and a client trusts the JDK's list. */
    public TlsFiles withAuthorities(Path file) {
        return new TlsFiles(certificate, key, Objects.requireNonNull(file));
    }

    /** Returns the file of this end's certificate chain. */
    public Optional<Path> certificate() {
        return Optional.ofNullable(certificate);
    }

    /** Returns the file of its key. */
    public Optional<Path> key() {
        return Optional.ofNullable(key);
    }

    /** Returns the file of the authorities that it trusts. */
    public Optional<Path> authorities() {
        return Optional.ofNullable(authorities);
    }
}
