package org.dssflux.transport.pem;

import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import org.dssflux.codec.DssException;

/**
 * What a key file holds, and whom its holders trust: every certificate in the file, and a successor, which its key has
 * signed. The JDK's own trust manager would refuse that, since the signer is no authority.
 */
public final class SharedKey extends X509ExtendedTrustManager {
    private final List<X509Certificate> certificates;
    private final PrivateKey key;

    /** Parses a key file, or throws a {@link DssException}. */
    public SharedKey(Pem file) {
        try {
            this.certificates = file.certificates();
            this.key = file.keyOf(certificates.get(0));
        } catch (GeneralSecurityException e) {
            throw new DssException(
                    file.name()
                            + " is not a key file: it needs a certificate and its private key in PEM, as dss keygen writes them",
                    e);
        }
    }

    /** Reads a key file's text, or throws a {@link DssException}. */
    public static Pem read(Path file) {
        return Pem.read(file, "key file", "dss keygen makes one");
    }

    /** Returns the certificate that its holders show. */
    public X509Certificate certificate() {
        return certificates.get(0);
    }

    /** Returns that certificate's key. */
    public PrivateKey key() {
        return key;
    }

    private void check(X509Certificate[] chain) throws CertificateException {
        if (!certificates.contains(chain[0])) {
            try {
                chain[0].verify(certificate().getPublicKey());
            } catch (GeneralSecurityException e) {
                throw new CertificateException("the peer's key is neither this one nor the one before or after it", e);
            }
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        check(chain);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        check(chain);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        check(chain);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        check(chain);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket)
            throws CertificateException {
        check(chain);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine)
            throws CertificateException {
        check(chain);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return certificates.toArray(X509Certificate[]::new);
    }
}
