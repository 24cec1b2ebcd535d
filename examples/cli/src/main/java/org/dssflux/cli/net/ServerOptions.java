package org.dssflux.cli.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.OutputFiles;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.cli.shell.Whole;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.oob.OobServer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import reactor.core.publisher.Mono;

/** Where and as whom to listen, and a server's life from binding to a graceful end. */
public final class ServerOptions {
    private static final Duration GRACE = Duration.ofSeconds(5);

    @Option(names = "--uri-file", paramLabel = "FILE", description = "Write the contact URI here once listening.")
    @Nullable
    Path uriFile;

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description =
                    "The address to listen on. Default: 127.0.0.1. Any beyond loopback needs --key, --tls-* or --insecure.")
    String host = "127.0.0.1";

    @Option(
            names = "--port",
            paramLabel = "PORT",
            converter = Whole.PortOrZero.class,
            description = "The port to listen on. Default: a free one.")
    int port;

    @Option(
            names = "--name",
            paramLabel = "JOBID.VPID",
            description =
                    "This process's name. Default: with --port, one that follows from the address and user; else a random one.")
    @Nullable
    String name;

    @Option(
            names = "--advertise",
            paramLabel = "HOST[:PORT]",
            description = "The address in the URI, if others reach this server under another one.")
    @Nullable
    String advertised;

    @Mixin
    AccessPolicy admission = new AccessPolicy();

    /** Tells whether the URI will be written to this file. */
    public boolean isUriFile(Path file) {
        try {
            return uriFile != null && OutputFiles.areOne(uriFile, file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Serves until SIGINT or SIGTERM. */
    public void serve(Terminal terminal, OobServer.Builder handlers) {
        serve(terminal, handlers, uri -> Mono.never());
    }

    /**
     * Binds, announces the URI, and serves until SIGINT, SIGTERM or the end of {@code work}, whose error
     * it throws. Open streams then get five seconds to end. The options override the builder's settings.
     */
    public void serve(Terminal terminal, OobServer.Builder handlers, Function<ContactUri, Mono<?>> work) {
        serve(terminal, handlers, () -> {}, work);
    }

    /**
     * Also runs {@code whenBound} before it announces the URI. That is the place to change files, which a server that
     * cannot start must leave alone.
     */
    public void serve(
            Terminal terminal, OobServer.Builder handlers, Runnable whenBound, Function<ContactUri, Mono<?>> work) {
        OobServer.Builder configured = configure(handlers);
        if (uriFile != null) {
            new UriFile(uriFile).check();
            new UriFile(uriFile).checkAbandoned(admission.probers());
        }
        OobServer server = bind(configured, "--key FILE (from 'dss keygen FILE') or --insecure");
        try {
            whenBound.run();
            Mono<Boolean> stop = terminal.stopRequested(GRACE);
            announce(terminal, server);
            Mono.firstWithSignal(stop, work.apply(server.uri())).block();
        } finally {
            server.shutdown(GRACE).block();
        }
    }

    private OobServer.Builder configure(OobServer.Builder handlers) {
        try {
            InetAddress address = resolve();
            OobServer.Builder server = handlers.host(address.getHostAddress()).port(port);
            server = name == null ? server : server.name(ProcessName.parse(name));
            server = advertised == null ? server : server.advertise(advertised);
            return admission.guard(server, address);
        } catch (IllegalArgumentException e) {
            throw Failure.usage(Failure.describe(e));
        }
    }

    /** Binds. On a system that cannot tell users apart, the failure names {@code options} as the cure. */
    public static OobServer bind(OobServer.Builder server, String options) {
        try {
            return server.bindNow();
        } catch (DssException e) {
            // The only file that binding reads is the kernel's table of sockets.
            throw e.getCause() instanceof FileSystemException
                    ? new Failure(e.getMessage() + "; give " + options, e)
                    : e;
        }
    }

    private InetAddress resolve() {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new Failure("cannot listen on " + host + ": no such host; give --host an address of this one", e);
        }
    }

    private void announce(Terminal terminal, OobServer server) {
        admission.warning(server.address().getAddress()).ifPresent(text -> terminal.note("dss: warning: " + text));
        if (uriFile != null) {
            new UriFile(uriFile).write(server.uri());
        }
        terminal.note("listening at " + server.uri());
    }
}
