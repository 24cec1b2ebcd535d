package org.dssflux.cli.shell;

import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.dssflux.transport.oob.OobServer;
import reactor.util.Loggers;

/** Shows the warnings of Reactor, Netty and dssflux on stderr, one line each. */
final class Logging extends Handler {
    private final Terminal terminal;
    private final SimpleFormatter formatter = new SimpleFormatter();

    private Logging(Terminal terminal) {
        this.terminal = terminal;
    }

    static void sendTo(Terminal terminal) {
        // Left alone, Reactor would log to stdout, in the midst of the data.
        Loggers.useJdkLoggers();
        if (System.getProperty("java.util.logging.config.file") == null) {
            LogManager.getLogManager().reset();
            Logger.getLogger("").setLevel(Level.WARNING);
            Logger.getLogger("").addHandler(new Logging(terminal));
        }
    }

    @Override
    public void publish(LogRecord entry) {
        // The server's only warning is the lack of TLS, which the command gives itself, with its flags.
        if (OobServer.class.getName().equals(entry.getLoggerName())) {
            return;
        }
        String cause = entry.getThrown() == null ? "" : ": " + Failure.describe(entry.getThrown());
        terminal.note("dss: warning: " + formatter.formatMessage(entry) + cause);
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
