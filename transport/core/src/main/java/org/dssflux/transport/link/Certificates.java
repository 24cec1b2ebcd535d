package org.dssflux.transport.link;

import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Says whose a certificate is. */
public final class Certificates {
    private Certificates() {}

    /** Tells whether both are absent, or have the same subject and alternative names. A renewal may change all else. */
    public static boolean sameOwner(Optional<X509Certificate> one, Optional<X509Certificate> other) {
        if (one.isEmpty() || other.isEmpty() || one.equals(other)) {
            return one.equals(other);
        }
        try {
            return one.get().getSubjectX500Principal().equals(other.get().getSubjectX500Principal())
                    && alternativeNames(one.get()).equals(alternativeNames(other.get()));
        } catch (CertificateParsingException e) {
            return false;
        }
    }

    private static Set<String> alternativeNames(X509Certificate certificate) throws CertificateParsingException {
        Collection<List<?>> names = certificate.getSubjectAlternativeNames();
        // Some kinds of name come as arrays of bytes.
        return names == null
                ? Set.of()
                : names.stream()
                        .map(name -> Arrays.deepToString(name.toArray()))
                        .collect(Collectors.toSet());
    }
}
