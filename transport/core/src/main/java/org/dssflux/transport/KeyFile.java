package org.dssflux.transport;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.pem.Pem;
import org.dssflux.transport.pem.SharedKey;
import org.jspecify.annotations.Nullable;

/**
 * One file that gives mutual TLS among all who hold it, whatever their host names. It is PEM: a certificate, its private key,
 * and in a successor the certificate of the key before it. A builder's {@code key} method takes it.
 */
public final class KeyFile {
    /** Keytool demands one. Its store lives for a moment, in a directory that only the owner can enter. */
    private static final String STORE_PASSWORD = "dssflux";

    private static final String ALIAS = "dssflux";
    private static final String SIGNER = "predecessor";

    private KeyFile() {}

    /**
     * Writes a new key, which only its owner can read. It blocks while the JDK's {@code keytool} makes the certificate.
     *
     * @throws java.nio.file.FileAlreadyExistsException rather than replace anything
     */
    public static void generate(Path file) throws IOException {
        write(file, newPem(null));
    }

    /**
     * As {@link #generate}, for a key whose holders and the predecessor's accept each other and keep their sessions. So hosts
     * can change over one at a time. The key after that one no longer accepts the predecessor.
     *
     * @throws org.dssflux.codec.DssException if the predecessor cannot be read, or is no key file
     */
    public static void generateSuccessor(Path predecessor, Path file) throws IOException {
        write(file, newPem(new SharedKey(SharedKey.read(predecessor))));
    }

    private static void write(Path file, String text) throws IOException {
        byte[] pem = text.getBytes(StandardCharsets.US_ASCII);
        FileAttribute<?>[] ownerOnly =
                file.getFileSystem().supportedFileAttributeViews().contains("posix")
                        ? new FileAttribute<?>[] {
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                        }
                        : new FileAttribute<?>[0];
        Files.createFile(file, ownerOnly);
        try {
            Files.write(file, pem, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        } catch (IOException e) {
            Files.delete(file);
            throw e;
        }
    }

    private static String newPem(@Nullable SharedKey predecessor) throws IOException {
        Path directory = Files.createTempDirectory("dssflux-key");
        Path storeFile = directory.resolve("store.p12");
        char[] password = STORE_PASSWORD.toCharArray();
        try {
            String trusted = "";
            if (predecessor == null) {
                runKeytool(storeFile, "-dname", "CN=dssflux-" + UUID.randomUUID());
            } else {
                storeSigner(predecessor, storeFile);
                // The subject stays, because a session resumes only under the same one.
                String subject =
                        predecessor.certificate().getSubjectX500Principal().getName();
                runKeytool(storeFile, "-dname", subject, "-signer", SIGNER);
                trusted = Pem.block("CERTIFICATE", predecessor.certificate().getEncoded());
            }
            KeyStore store = KeyStore.getInstance(storeFile.toFile(), password);
            return Pem.block("CERTIFICATE", store.getCertificate(ALIAS).getEncoded())
                    + Pem.block("PRIVATE KEY", store.getKey(ALIAS, password).getEncoded())
                    + trusted;
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot read what keytool wrote", e);
        } finally {
            Files.deleteIfExists(storeFile);
            Files.delete(directory);
        }
    }

    private static void storeSigner(SharedKey signer, Path storeFile) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(SIGNER, signer.key(), STORE_PASSWORD.toCharArray(), new Certificate[] {signer.certificate()});
        try (OutputStream out = Files.newOutputStream(storeFile)) {
            store.store(out, STORE_PASSWORD.toCharArray());
        }
    }

    private static void runKeytool(Path storeFile, String... naming) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-alias", ALIAS, "-keyalg", "EC", "-groupname", "secp256r1"));
        command.addAll(List.of(naming));
        command.addAll(List.of("-startdate", "-1d", "-validity", "36500"));
        command.addAll(
                List.of("-storetype", "PKCS12", "-keystore", storeFile.toString(), "-storepass", STORE_PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        keytool.getOutputStream().close();
        String said = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException("keytool failed: " + Text.printable(said.strip()));
        }
    }
}
