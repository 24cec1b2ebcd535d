package org.dssflux.transport.pem;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** The text of a PEM file, as it was at one moment. Whatever stands around or between its blocks is ignored. */
public final class Pem {
    private static final int MAX_BYTES = 4 * 1024 * 1024;

    /** For each kind of key, a signature by which to try it. */
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

    private final String name;
    private final String text;

    private Pem(String name, String text) {
        this.name = name;
        this.text = text;
    }

    /** Reads a file, or throws a {@link DssException}. {@code cure} follows the message if there is none. */
    public static Pem read(Path file, String kind, String cure) {
        String name = Text.printable(file.toString());
        try (InputStream in = Files.newInputStream(file)) {
            return new Pem(name, new String(in.readNBytes(MAX_BYTES), StandardCharsets.US_ASCII));
        } catch (NoSuchFileException e) {
            throw new DssException("there is no " + kind + " " + name + "; " + cure, e);
        } catch (IOException e) {
            throw new DssException("cannot read the " + kind + " " + name + ": " + Text.printable(e.toString()), e);
        }
    }

    /** Returns the text of one block. */
    public static String block(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    /** Returns the file's name, for messages. */
    public String name() {
        return name;
    }

    /** Returns its certificates, of which there is at least one. */
    public List<X509Certificate> certificates() throws CertificateException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<X509Certificate> found = new ArrayList<>();
        try {
            for (byte[] block : blocks("(?:X509 |TRUSTED )?CERTIFICATE")) {
                found.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(block)));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw new CertificateException(name + " has a damaged certificate", e);
        }
        if (found.isEmpty()) {
            throw new CertificateException(name + " has no certificate");
        }
        return found;
    }

    /** Returns its private key, which must be the certificate's: files that are replaced in turn disagree for a moment. */
    public PrivateKey keyOf(X509Certificate certificate) throws KeyException {
        PublicKey owner = certificate.getPublicKey();
        try {
            List<byte[]> blocks = blocks("PRIVATE KEY");
            if (!blocks.isEmpty()) {
                PrivateKey key = KeyFactory.getInstance(owner.getAlgorithm())
                        .generatePrivate(new PKCS8EncodedKeySpec(blocks.get(0)));
                if (arePair(key, owner)) {
                    return key;
                }
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new KeyException(name + " has no private key that belongs to the certificate", e);
        }
        throw new KeyException(name + " has no private key that belongs to the certificate");
    }

    private static boolean arePair(PrivateKey key, PublicKey owner) throws GeneralSecurityException {
        String algorithm = SIGNATURES.get(owner.getAlgorithm());
        if (algorithm == null) {
            return true;
        }
        Signature signature = Signature.getInstance(algorithm);
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(owner);
        return signature.verify(signed);
    }

    private List<byte[]> blocks(String label) {
        Matcher block = Pattern.compile("-----BEGIN " + label + "-----([^-]*+)(-----END)?")
                .matcher(text);
        List<byte[]> found = new ArrayList<>();
        while (block.find()) {
            if (block.group(2) == null) {
                throw new IllegalArgumentException("a block has no end");
            }
            found.add(Base64.getMimeDecoder().decode(block.group(1)));
        }
        return found;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Pem pem && text.equals(pem.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
