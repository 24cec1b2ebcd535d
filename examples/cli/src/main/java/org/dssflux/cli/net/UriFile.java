package org.dssflux.cli.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.OutputFiles;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;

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
            if (!OutputFiles.isStdout(path) && !OutputFiles.isStderr(path) && !OutputFiles.isStream(path)) {
                replaceable();
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    void write(ContactUri uri, Terminal terminal) {
        try {
            // If the shell has sent these two to a file, replacing it would lose all that is printed later.
            if (OutputFiles.isStdout(path)) {
                terminal.println(uri.toString());
            } else if (OutputFiles.isStderr(path)) {
                terminal.note(uri.toString());
            } else if (OutputFiles.isStream(path)) {
                Files.writeString(path, uri + "\n", APPEND);
            } else {
                replace(replaceable(), uri + "\n");
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** Returns the file behind any links. */
    private Path replaceable() throws IOException {
        boolean exists = Files.exists(path);
        if (exists && !holdsAtMostAUri()) {
            throw new Failure(path + " is not a URI file, and is left as it is; give --uri-file another name");
        }
        Path target = exists ? path.toRealPath() : path.toAbsolutePath();
        Path folder = target.resolveSibling("");
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new IOException(folder + " is not a directory that you may write to");
        }
        return target;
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

    /** A reader sees the old file or the new one, never a part. */
    private static void replace(Path target, String text) throws IOException {
        Path draft = target.resolveSibling("." + UUID.randomUUID() + ".uri");
        try {
            try (FileChannel out = OutputFiles.open(draft, CREATE_NEW, WRITE)) {
                Channels.newOutputStream(out).write(text.getBytes(UTF_8));
                // A crash could otherwise leave zeros, which the next start would refuse to replace.
                out.force(false);
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private Failure cannotWrite(IOException cause) {
        return new Failure("cannot write the URI file " + path + ": " + Failure.describe(cause), cause);
    }
}
