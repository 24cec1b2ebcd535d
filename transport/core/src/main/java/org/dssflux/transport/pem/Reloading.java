package org.dssflux.transport.pem;

import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.dssflux.codec.value.Text;
import reactor.util.Logger;
import reactor.util.Loggers;

/**
 * Something that is made from files, and made again when they change. It compares their contents each second, which
 * also works on NFS and through links that are swapped, for as long as anything refers to it.
 */
public final class Reloading<T> implements Supplier<T> {
    private static final Logger LOG = Loggers.getLogger(Reloading.class);
    private static final long PERIOD_MILLIS = 1000;

    /** Files that are replaced one by one disagree for a moment, which is not worth a warning. */
    private static final int FAILURES_BEFORE_WARNING = 3;

    private static final ScheduledThreadPoolExecutor READER = newReader();

    private final List<Path> files;
    private final Function<Path, Pem> read;
    private final Function<List<Pem>, T> make;
    private List<Pem> contents;
    private long failures;
    private volatile T current;

    private Reloading(List<Path> files, Function<Path, Pem> read, Function<List<Pem>, T> make) {
        this.files = files;
        this.read = read;
        this.make = make;
        this.contents = files.stream().map(read).toList();
        this.current = make.apply(contents);
    }

    /** Reads the files now, and throws what the functions throw. If one is a pipe, they are read only now. */
    public static <T> Supplier<T> of(List<Path> files, Function<Path, Pem> read, Function<List<Pem>, T> make) {
        Reloading<T> reloading = new Reloading<>(files, read, make);
        if (files.stream().allMatch(Files::isRegularFile)) {
            checkLater(new WeakReference<>(reloading));
        }
        return reloading;
    }

    private static ScheduledThreadPoolExecutor newReader() {
        ScheduledThreadPoolExecutor reader = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "dssflux-tls-files");
            thread.setDaemon(true);
            return thread;
        });
        reader.setKeepAliveTime(10 * PERIOD_MILLIS, TimeUnit.MILLISECONDS);
        reader.allowCoreThreadTimeOut(true);
        return reader;
    }

    private static void checkLater(WeakReference<Reloading<?>> reference) {
        Runnable check = () -> {
            Reloading<?> reloading = reference.get();
            if (reloading != null) {
                checkLater(reference);
                reloading.check();
            }
        };
        READER.schedule(check, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void check() {
        try {
            List<Pem> now = files.stream().map(read).toList();
            if (!now.equals(contents)) {
                current = make.apply(now);
                contents = now;
                LOG.debug("Reloaded {}", Text.printable(files.toString()));
            }
            failures = 0;
        } catch (RuntimeException e) {
            if (++failures == FAILURES_BEFORE_WARNING) {
                LOG.warn("TLS goes on with what was read before, because {}", e.getMessage());
            }
        }
    }

    @Override
    public T get() {
        return current;
    }
}
