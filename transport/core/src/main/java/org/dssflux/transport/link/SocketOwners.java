package org.dssflux.transport.link;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Asks Linux who owns the other end of a connection from this host. The kernel's table lists every socket, so it is
 * read off the event loops, and once for all the callers that have gathered meanwhile.
 */
public final class SocketOwners {
    private static final Path PROC = Path.of("/proc");
    private static final Path IPV4_TABLE = PROC.resolve("net/tcp");
    private static final Path IPV6_TABLE = PROC.resolve("net/tcp6");
    private static final int UID_FIELD = 7;
    private static final int INODE_FIELD = 9;

    /** The kernel lists its table a page at a time, and can pass over a socket while others come and go. */
    private static final int FURTHER_LOOKS = 2;

    private record Socket(InetSocketAddress local, InetSocketAddress remote) {}

    private final long ownUid;
    private final Object reading = new Object();

    /** The reading that has not begun yet. One that has begun may be older than a caller's socket. */
    private @Nullable Mono<Map<Socket, Long>> nextReading;

    private SocketOwners(long ownUid) {
        this.ownUid = ownUid;
    }

    /** Emits an instance, or fails with a {@link DssException} on a system that does not list its sockets' owners. */
    public static Mono<SocketOwners> ofThisHost() {
        return Mono.fromCallable(() -> {
                    Files.newInputStream(IPV4_TABLE).close();
                    return new SocketOwners(ownUid());
                })
                .subscribeOn(Schedulers.boundedElastic())
                .onErrorMap(
                        IOException.class,
                        e -> new DssException(
                                "this system does not tell which user a caller is, for which it needs Linux's "
                                        + IPV4_TABLE,
                                e));
    }

    /** Sockets belong to the last of the four user ids in the status. */
    private static long ownUid() throws IOException {
        return Files.readAllLines(PROC.resolve("self/status"), StandardCharsets.ISO_8859_1).stream()
                .filter(line -> line.startsWith("Uid:"))
                .map(line -> Long.valueOf(line.substring(line.lastIndexOf('\t') + 1)))
                .findFirst()
                .orElseThrow(() -> new IOException("the process's status has no user id"));
    }

    /** Emits whether a caller is on this host, which it can be under any of the host's addresses. */
    public static Mono<Boolean> isOnThisHost(InetSocketAddress caller, InetSocketAddress called) {
        InetAddress from = caller.getAddress();
        InetAddress to = called.getAddress();
        if (from.isLoopbackAddress() || to.isLoopbackAddress() || from.equals(to)) {
            return Mono.just(true);
        }
        // Asked each time, since addresses come and go.
        return Mono.fromCallable(() -> NetworkInterface.getByInetAddress(from) != null)
                .subscribeOn(Schedulers.boundedElastic());
    }

    /** Completes if a caller's socket is this user's or root's, and otherwise emits who the caller is, for a log. */
    public Mono<String> stranger(InetSocketAddress caller, InetSocketAddress called) {
        Socket socket = new Socket(caller, called);
        return Mono.defer(this::nextReading)
                .mapNotNull(owners -> owners.get(socket))
                .repeat(FURTHER_LOOKS)
                .next()
                .singleOptional()
                .flatMap(owner -> owner.isEmpty()
                        ? Mono.just("a caller that has no open socket on this host")
                        : Mono.just(owner.get())
                                .filter(uid -> uid != ownUid && uid != 0)
                                .publishOn(Schedulers.boundedElastic())
                                .map(SocketOwners::describe));
    }

    private synchronized Mono<Map<Socket, Long>> nextReading() {
        if (nextReading == null) {
            nextReading = Mono.fromCallable(this::read)
                    .subscribeOn(Schedulers.boundedElastic())
                    .cache();
        }
        return nextReading;
    }

    private Map<Socket, Long> read() throws IOException {
        synchronized (reading) {
            synchronized (this) {
                nextReading = null;
            }
            Map<Socket, Long> owners = new HashMap<>();
            readTable(IPV4_TABLE, owners);
            if (Files.exists(IPV6_TABLE)) {
                readTable(IPV6_TABLE, owners);
            }
            return owners;
        }
    }

    private static void readTable(Path table, Map<Socket, Long> owners) throws IOException {
        try (BufferedReader lines = Files.newBufferedReader(table)) {
            lines.readLine();
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] fields = line.strip().split(" +", -1);
                // A socket that its process has closed is listed without an inode, and may show uid 0 whoever made it.
                if (!fields[INODE_FIELD].equals("0")) {
                    owners.put(new Socket(address(fields[1]), address(fields[2])), Long.valueOf(fields[UID_FIELD]));
                }
            }
        }
    }

    /** Parses hexadecimal 32-bit words in the host's byte order, a colon and a hexadecimal port. */
    private static InetSocketAddress address(String field) throws IOException {
        int colon = field.indexOf(':');
        ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int at = 0; at < colon; at += 8) {
            bytes.putInt(HexFormat.fromHexDigits(field, at, at + 8));
        }
        return new InetSocketAddress(
                InetAddress.getByAddress(bytes.array()), HexFormat.fromHexDigits(field, colon + 1, field.length()));
    }

    /** Java asks the system for a user's name only as the owner of a file, so this looks for one of the user's processes. */
    private static String describe(long uid) {
        return ProcessHandle.allProcesses()
                .map(process -> PROC.resolve(Long.toString(process.pid())))
                .flatMap(directory -> ownerName(directory, uid).stream())
                .findFirst()
                .map(name -> "the user " + Text.printable(name) + " (uid " + uid + ")")
                .orElse("the user with uid " + uid);
    }

    private static Optional<String> ownerName(Path directory, long uid) {
        try {
            return Integer.toUnsignedLong((Integer) Files.getAttribute(directory, "unix:uid")) == uid
                    ? Optional.of(Files.getOwner(directory).getName())
                    : Optional.empty();
        } catch (IOException processHasEnded) {
            return Optional.empty();
        }
    }
}
