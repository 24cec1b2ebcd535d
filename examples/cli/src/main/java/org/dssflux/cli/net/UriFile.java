package org.dssflux.cli.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.OutputFiles;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.flux.DssFiles;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.dssflux.transport.oob.OobClient;
import reactor.core.publisher.Mono;

/** Where a server leaves its URI. It replaces only a file that holds nothing, or nothing but a URI. */
final class UriFile {
    private static final int MAX_BYTES = 64 * 1024;

    private final Path path;

    UriFile(Path path) {
        this.path = path;
    }

    /** Fails if {@link #write} would, as far as that can be known without changing anything. */
    void check() {
        try {
            if (isReplaced()) {
                checkReplaceable();
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Fails if the server that the file names answers one of these clients. Each tries if the one before was hung up on. */
    void checkAbandoned(List<OobClient.Builder> probers) {
        try {
            if (!isReplaced() || !Files.exists(path)) {
                return;
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        for (OobClient.Builder prober : probers) {
            try {
                ProcessName running = prober.probe(Contact.of(path)).block();
                throw new Failure("the server " + running + " in " + path
                        + " is still running; stop it, or give --uri-file another name");
            } catch (PeerException unanswered) {
                if (unanswered.reason() != Reason.CLOSED && unanswered.reason() != Reason.RESET) {
                    return;
                }
            }
        }
    }

    /** A reader sees the old file or the new one, never a part. */
    void write(ContactUri uri) {
        check();
        try {
            if (isReplaced() && Files.exists(path)) {
                // The new file takes over the old one's permissions.
                Files.setPosixFilePermissions(path, OutputFiles.OWNER_ONLY);
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        Mono<Bytes> line = Mono.just(Bytes.copyOf((uri + "\n").getBytes(UTF_8)));
        DssFiles.write(
                        path,
                        Topic.of(0, DssTypes.REST),
                        line,
                        FrameOptions.defaults().withFraming(Framing.NONE))
                .onErrorMap(IOException.class, this::cannotWrite)
                .block();
    }

    private boolean isReplaced() throws IOException {
        return !OutputFiles.isStdout(path) && !OutputFiles.isStderr(path) && !OutputFiles.isStream(path);
    }

    private void checkReplaceable() throws IOException {
        boolean exists = Files.exists(path);
        if (exists && !holdsAtMostAUri()) {
            throw new Failure(path + " is not a URI file, and is left as it is; give --uri-file another name");
        }
        Path folder = (exists ? path.toRealPath() : path.toAbsolutePath()).resolveSibling("");
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new IOException(folder + " is not a directory that you may write to");
        }
    }

    private boolean holdsAtMostAUri() throws IOException {
        if (!Files.isRegularFile(path) || Files.size(path) > MAX_BYTES) {
            return false;
        }
        String text = new String(Files.readAllBytes(path), UTF_8)
                .replace("\uFEFF", "")
                .strip();
        return text.isEmpty() || (text.lines().count() == 1 && isUri(text));
    }

    private static boolean isUri(String line) {
        try {
            ContactUri.parse(line);
            return true;
        } catch (PeerException e) {
            return false;
        }
    }

    private Failure cannotWrite(IOException cause) {
        return new Failure("cannot write the URI file " + path + ": " + Failure.describe(cause), cause);
    }
}
