package org.dssflux.transport.orte;

import com.google.errorprone.annotations.CheckReturnValue;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dssflux.codec.DssException;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.orte.guard.ResultGuard;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Finds this user's mpiruns on this host, by the contact files in their session directories. What cannot be read is no error. */
@CheckReturnValue
public final class LocalJobs {
    /** ompi-server writes the same file, but stops answering a tool after one command. */
    private static final Pattern LAUNCHER = Pattern.compile("(orterun|mpirun|mpiexec|oshrun|shmemrun|orte-dvm)\\b.*");

    private static final int MAX_FILE_BYTES = 64 * 1024;

    private LocalJobs() {}

    /** Looks where an mpirun started with this process's environment would keep its session directory. */
    public static Flux<ContactUri> find() {
        return Flux.defer(() -> find(Path.of(Stream.of("OMPI_MCA_orte_tmpdir_base", "TMPDIR", "TEMP", "TMP")
                .map(System::getenv)
                .filter(directory -> directory != null && !directory.isEmpty())
                .findFirst()
                .orElse("/tmp"))));
    }

    /**
     * Looks under one directory, and emits the addresses in order of their names. What a killed mpirun has left
     * behind is passed over: a file counts only if it is this user's and its pid is a live mpirun. Nothing is sent;
     * {@link OrteClient#attach} checks that the name in the address is the one that answers.
     */
    public static Flux<ContactUri> find(Path temporaryDirectory) {
        return ResultGuard.of(Flux.defer(() -> Flux.fromStream(children(temporaryDirectory, "ompi.*").stream()
                        .flatMap(session -> children(session, "pid.*").stream())
                        .flatMap(process -> read(process.resolve("contact.txt")).stream())))
                .sort((first, second) -> first.name().compareTo(second.name()))
                .subscribeOn(Schedulers.boundedElastic()));
    }

    private static List<Path> children(Path directory, String glob) {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory, glob)) {
            entries.forEach(found::add);
        } catch (IOException | DirectoryIteratorException unreadable) {
            // Another user's, or gone with its job.
        }
        return found;
    }

    private static Optional<ContactUri> read(Path file) {
        try {
            if (!Files.isRegularFile(file)
                    || Files.size(file) > MAX_FILE_BYTES
                    || Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid")) != Users.current()) {
                return Optional.empty();
            }
            List<String> lines = Files.readAllLines(file, StandardCharsets.US_ASCII);
            return lines.size() >= 2 && isLauncher(Long.parseLong(lines.get(1).strip()))
                    ? Optional.of(ContactUri.parse(lines.get(0)))
                    : Optional.empty();
        } catch (IOException | IllegalArgumentException | DssException unfinished) {
            // Its job is just starting or ending.
            return Optional.empty();
        }
    }

    private static boolean isLauncher(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .map(command -> command.substring(command.lastIndexOf('/') + 1))
                .filter(LAUNCHER.asMatchPredicate())
                .isPresent();
    }
}
