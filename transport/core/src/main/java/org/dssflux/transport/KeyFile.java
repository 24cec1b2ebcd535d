package org.dssflux.transport;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.dssflux.codec.value.Text;

/**
 * One file that gives mutual TLS among all who hold it, whatever their host names. It is PEM: a self-signed certificate,
 * which is all that its holders trust, and that certificate's private key. A builder's {@code key} method takes it.
 */
public final class KeyFile {
    /** Keytool demands one. Its store lives for a moment, in a directory that only the owner can enter. */
    private static final String STORE_PASSWORD = "dssflux";

    private static final String ALIAS = "dssflux";

    private KeyFile() {}

    /**
     * Writes a new key, which only its owner can read. It blocks while the JDK's {@code keytool} makes the certificate.
     *
     * @throws java.nio.file.FileAlreadyExistsException rather than replace anything
     */
    public static void generate(Path file) throws IOException {
        byte[] pem = newPem().getBytes(StandardCharsets.US_ASCII);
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

    private static String newPem() throws IOException {
        Path directory = Files.createTempDirectory("dssflux-key");
        Path storeFile = directory.resolve("store.p12");
        try {
            runKeytool(storeFile);
            KeyStore store = KeyStore.getInstance(storeFile.toFile(), STORE_PASSWORD.toCharArray());
            return pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded())
                    + pem(
                            "PRIVATE KEY",
                            store.getKey(ALIAS, STORE_PASSWORD.toCharArray()).getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IOException("cannot read what keytool wrote", e);
        } finally {
            Files.deleteIfExists(storeFile);
            Files.delete(directory);
        }
    }

    private static void runKeytool(Path storeFile) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-alias", ALIAS, "-keyalg", "EC", "-groupname", "secp256r1"));
        command.addAll(List.of("-dname", "CN=dssflux-" + UUID.randomUUID(), "-startdate", "-1d", "-validity", "36500"));
        command.addAll(
                List.of("-storetype", "PKCS12", "-keystore", storeFile.toString(), "-storepass", STORE_PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        keytool.getOutputStream().close();
        String said = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException("keytool failed: " + Text.printable(said.strip()));
        }
    }

    private static String pem(String label, byte[] content) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }
}
