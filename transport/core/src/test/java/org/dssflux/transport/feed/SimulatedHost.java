package org.dssflux.transport.feed;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.dssflux.codec.DssException;
import org.dssflux.transport.testkit.VirtualNetwork;

/** A machine with a disk, on which one program is started, killed and started again. */
abstract class SimulatedHost {
    final VirtualNetwork network;
    final Random random;
    final SimulatedDisk disk;

    /** Null while the program is not running. */
    SimulatedProcess process;

    SimulatedHost(VirtualNetwork network, Random random) {
        this.network = network;
        this.random = random;
        this.disk = new SimulatedDisk(random, () -> network.clock.now(TimeUnit.MILLISECONDS));
    }

    /** Starts the program in {@link #process}, or throws if its disk does not let it. */
    abstract void launch();

    /** Does what the system does for a dead process, such as closing its sockets. */
    abstract void bury();

    final void start() {
        if (process != null) {
            return;
        }
        process = new SimulatedProcess(network.clock, disk, random);
        try {
            launch();
        } catch (DssException failure) {
            if (!failure.getMessage().matches(".*(Input/output error|No space left on device)")) {
                throw failure;
            }
            kill(random.nextBoolean());
        }
    }

    final void kill(boolean cutsPower) {
        if (process != null) {
            process.kill();
            process = null;
            bury();
        }
        if (cutsPower) {
            disk.cutPower();
        }
    }

    /** Crashes now, or between two of the next calls to the disk. */
    final void crash() {
        boolean cutsPower = random.nextInt(3) > 0;
        SimulatedProcess doomed = process;
        if (doomed == null || random.nextInt(3) == 0) {
            kill(cutsPower);
            return;
        }
        doomed.disk.killAfter(random.nextInt(12), () -> {
            doomed.kill();
            network.clock.schedule(() -> {
                if (doomed.equals(process)) {
                    kill(cutsPower);
                }
            });
        });
    }

    final void troubleDisk() {
        if (random.nextBoolean()) {
            disk.capacity = disk.usedBytes() + random.nextInt(4000);
        } else {
            disk.failureRate = random.nextBoolean() ? 0.05 : 0.4;
        }
    }

    final void mendDisk() {
        disk.capacity = Long.MAX_VALUE;
        disk.failureRate = 0;
    }

    final void spare() {
        mendDisk();
        if (process != null) {
            process.disk.killAfter(-1, () -> {});
        }
    }
}
