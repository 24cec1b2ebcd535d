package org.dssflux.transport.feed;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.dssflux.transport.log.Disk;

/**
 * A disk in memory with a cache in front. A power cut loses or tears, sector by sector, whatever was not synced. A sync that
 * fails forgets some sectors while the cache still shows them, as Linux does. It can also fill up, and fail any call.
 */
final class SimulatedDisk {
    private static final int SECTOR = 64;

    long capacity = Long.MAX_VALUE;

    /** The chance that a call which changes something fails. */
    double failureRate;

    boolean failsSyncs;

    /** Makes a sync return before it has done its work, which a later task then does. */
    boolean syncsLate;

    int syncs;
    final Set<Path> filesRead = new HashSet<>();

    private final Random random;
    private final LongSupplier millis;
    private final Set<Path> directories = new HashSet<>();
    private final Map<Path, Inode> names = new TreeMap<>();
    private final Map<Path, Inode> durableNames = new TreeMap<>();

    SimulatedDisk(Random random, LongSupplier millis) {
        this.random = random;
        this.millis = millis;
    }

    /** Returns the disk as one process sees it. */
    synchronized View mount(Executor executor) {
        return new View(executor);
    }

    synchronized long usedBytes() {
        return names.values().stream().mapToLong(inode -> inode.cache.length).sum();
    }

    synchronized void put(Path file, byte[] content) {
        Inode inode = new Inode();
        inode.cache = content.clone();
        inode.durable = content.clone();
        directories.add(file.getParent());
        names.put(file, inode);
        durableNames.put(file, inode);
    }

    /** Every process must have been killed. */
    synchronized void cutPower() {
        Set<Path> all = new TreeSet<>(names.keySet());
        all.addAll(durableNames.keySet());
        for (Path name : all) {
            if (random.nextBoolean()) {
                durableNames.compute(name, (same, old) -> names.get(name));
            }
        }
        names.clear();
        names.putAll(durableNames);
        names.values().forEach(Inode::losePower);
    }

    private final class Inode {
        byte[] cache = {};
        byte[] durable = {};
        final BitSet dirty = new BitSet();
        long written;
        View lockedBy;

        void write(ByteBuffer bytes, int at, int count) {
            if (count > 0) {
                cache = Arrays.copyOf(cache, Math.max(cache.length, at + count));
                bytes.get(cache, at, count);
                dirty.set(at / SECTOR, (at + count - 1) / SECTOR + 1);
                written = millis.getAsLong();
            }
        }

        /** Writes back each dirty sector with this chance, and takes them all for clean. */
        void flush(int length, double chance) {
            int before = durable.length;
            durable = Arrays.copyOf(durable, length);
            if (chance < 1 && random.nextBoolean()) {
                for (int i = before; i < length; i++) {
                    durable[i] = (byte) random.nextInt();
                }
            }
            dirty.stream().map(sector -> sector * SECTOR).forEach(start -> {
                int count = Math.min(SECTOR, Math.min(length, cache.length) - start);
                if (count > 0 && (chance == 1 || random.nextDouble() < chance)) {
                    System.arraycopy(cache, start, durable, start, count);
                }
            });
            dirty.clear();
        }

        void losePower() {
            int shorter = Math.min(cache.length, durable.length);
            int length = switch (random.nextInt(3)) {
                case 0 -> durable.length;
                case 1 -> cache.length;
                default -> shorter + random.nextInt(Math.abs(cache.length - durable.length) + 1);
            };
            flush(length, List.of(0.0, 0.5, 0.9, 1.0).get(random.nextInt(4)));
            cache = durable.clone();
        }
    }

    /** Once its process is killed, every call fails and changes nothing. */
    final class View implements Disk {
        private final Executor executor;
        private boolean isDead;
        private int callsToLive = -1;
        private Runnable onDeath = () -> {};

        View(Executor executor) {
            this.executor = executor;
        }

        void kill() {
            isDead = true;
        }

        /** Kills the process in the middle of its work, just before so many further changes. */
        void killAfter(int calls, Runnable then) {
            callsToLive = calls;
            onDeath = then;
        }

        private void live() throws IOException {
            if (isDead) {
                throw new IOException("the process is dead");
            }
        }

        /** Returns whether the call is to fail. */
        private boolean change() throws IOException {
            if (!isDead && callsToLive >= 0 && callsToLive-- == 0) {
                isDead = true;
                onDeath.run();
            }
            live();
            return failureRate > 0 && random.nextDouble() < failureRate;
        }

        private void changeOrFail() throws IOException {
            if (change()) {
                throw new IOException("Input/output error");
            }
        }

        private Inode existing(Path file) throws IOException {
            live();
            Inode inode = names.get(file);
            if (inode == null) {
                throw new NoSuchFileException(file.toString());
            }
            return inode;
        }

        @Override
        public Handle read(Path file) throws IOException {
            synchronized (SimulatedDisk.this) {
                return new Open(file, existing(file), false);
            }
        }

        @Override
        public Handle write(Path file) throws IOException {
            synchronized (SimulatedDisk.this) {
                changeOrFail();
                return new Open(file, names.computeIfAbsent(file, absent -> new Inode()), false);
            }
        }

        @Override
        public Handle lock(Path file) throws IOException {
            synchronized (SimulatedDisk.this) {
                changeOrFail();
                Inode inode = names.computeIfAbsent(file, absent -> new Inode());
                if (inode.lockedBy != null && !inode.lockedBy.isDead) {
                    throw new IOException("another writer has this log open");
                }
                inode.lockedBy = this;
                return new Open(file, inode, true);
            }
        }

        @Override
        public boolean isDirectory(Path path) {
            synchronized (SimulatedDisk.this) {
                return directories.contains(path);
            }
        }

        @Override
        public void createDirectories(Path directory) throws IOException {
            synchronized (SimulatedDisk.this) {
                changeOrFail();
                directories.add(directory);
            }
        }

        @Override
        public List<String> list(Path directory) throws IOException {
            synchronized (SimulatedDisk.this) {
                live();
                return names.keySet().stream()
                        .filter(name -> name.getParent().equals(directory))
                        .map(name -> name.getFileName().toString())
                        .toList();
            }
        }

        @Override
        public Facts facts(Path file) throws IOException {
            synchronized (SimulatedDisk.this) {
                return new Facts(existing(file).cache.length, existing(file).written);
            }
        }

        @Override
        public void rename(Path from, Path to) throws IOException {
            synchronized (SimulatedDisk.this) {
                changeOrFail();
                names.put(to, existing(from));
                names.remove(from);
            }
        }

        @Override
        public void delete(Path file) throws IOException {
            synchronized (SimulatedDisk.this) {
                changeOrFail();
                names.remove(file);
            }
        }

        @Override
        public void syncDirectory(Path directory) throws IOException {
            synchronized (SimulatedDisk.this) {
                changeOrFail();
                durableNames.keySet().removeIf(name -> name.getParent().equals(directory));
                list(directory).stream()
                        .map(directory::resolve)
                        .forEach(name -> durableNames.put(name, names.get(name)));
            }
        }

        @Override
        public Executor executor() {
            return executor;
        }

        @Override
        public long millis() {
            return millis.getAsLong();
        }

        private final class Open implements Handle {
            private final Path path;
            private final Inode inode;
            private final boolean holdsLock;

            Open(Path path, Inode inode, boolean holdsLock) {
                this.path = path;
                this.inode = inode;
                this.holdsLock = holdsLock;
            }

            @Override
            public long size() throws IOException {
                synchronized (SimulatedDisk.this) {
                    live();
                    return inode.cache.length;
                }
            }

            @Override
            public void read(ByteBuffer into, long at) throws IOException {
                synchronized (SimulatedDisk.this) {
                    live();
                    filesRead.add(path);
                    if (at < inode.cache.length) {
                        into.put(inode.cache, (int) at, Math.min(into.remaining(), inode.cache.length - (int) at));
                    }
                }
            }

            @Override
            public void write(ByteBuffer bytes, long at) throws IOException {
                synchronized (SimulatedDisk.this) {
                    boolean fails = change();
                    int wanted = bytes.remaining();
                    long room = Math.max(0, capacity - usedBytes());
                    int fits = (int) Math.min(wanted, Math.min(room, wanted) + Math.max(0, inode.cache.length - at));
                    inode.write(bytes, (int) at, fails ? random.nextInt(fits + 1) : fits);
                    if (fails || fits < wanted) {
                        throw new IOException(fails ? "Input/output error" : "No space left on device");
                    }
                }
            }

            @Override
            public void truncate(long size) throws IOException {
                synchronized (SimulatedDisk.this) {
                    changeOrFail();
                    inode.cache = Arrays.copyOf(inode.cache, (int) Math.min(size, inode.cache.length));
                }
            }

            @Override
            public void sync() throws IOException {
                synchronized (SimulatedDisk.this) {
                    boolean fails = change() || failsSyncs;
                    syncs++;
                    if (fails) {
                        inode.flush(inode.cache.length, 0.5);
                        throw new IOException("Input/output error");
                    } else if (syncsLate && path.toString().endsWith(".dss")) {
                        executor.execute(() -> inode.flush(inode.cache.length, 1));
                    } else {
                        inode.flush(inode.cache.length, 1);
                    }
                }
            }

            @Override
            public void close() {
                synchronized (SimulatedDisk.this) {
                    if (holdsLock && View.this.equals(inode.lockedBy)) {
                        inode.lockedBy = null;
                    }
                }
            }
        }
    }
}
