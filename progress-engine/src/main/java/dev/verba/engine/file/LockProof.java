package dev.verba.engine.file;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.error.Mistake;
import java.util.concurrent.ThreadLocalRandom;

/** Finds whether the ranks' locks exclude each other: rank 0 locks a byte past all data, and the others must see that. */
final class LockProof {
    private static final long PLACES = 1L << 40;

    private final JointOperation operation;
    private final Channel channel;
    private final Store store;

    /** The byte that rank 0 has locked, or 0. */
    private final long[] place = {Long.MAX_VALUE};

    private final long[] seen = {0};

    LockProof(JointOperation operation) {
        this.operation = operation;
        this.channel = operation.channel;
        this.store = operation.file.store();
    }

    /** If another program has locked the whole file, it does not wait, and takes only a single host on trust. */
    void atOpening(boolean oneHost, Runnable next) {
        run(false, () -> {
            operation.file.ranksExclude |= oneHost && place[0] == 0;
            next.run();
        });
    }

    /** Tries again unless it is proved, and waits for the lock. */
    void repeat(Runnable next) {
        run(true, next);
    }

    /** Sets {@link ParallelFile#ranksExclude} alike on all ranks. */
    private void run(boolean patient, Runnable next) {
        if (operation.file.ranksExclude) {
            operation.then(next);
        } else if (channel.rank() == 0) {
            place[0] = 0;
            operation.onDisk(store.quick(), () -> lock() || !patient, () -> look(next));
        } else {
            look(next);
        }
    }

    /** {@return false if somebody else holds the byte} */
    private boolean lock() {
        long byteToLock = Store.ALL_BYTES + ThreadLocalRandom.current().nextLong(PLACES);
        try {
            if (!store.tryLock(true, byteToLock, 1)) {
                return false;
            }
            place[0] = byteToLock;
        } catch (Mistake _) {
            // Then nothing is proved.
        }
        return true;
    }

    /** It does not agree before the end, since rank 0 must unlock whoever fails. */
    private void look(Runnable next) {
        operation.after(
                channel.least(place),
                () -> operation.onDisk(
                        store.quick(),
                        Disk.lockless(() -> seen[0] =
                                place[0] != 0 && (channel.rank() == 0 || store.descriptor.isLockedAt(place[0]))
                                        ? 1
                                        : 0),
                        () -> operation.after(channel.least(seen), () -> unlock(next))));
    }

    private void unlock(Runnable next) {
        Runnable agree = () -> operation.agree(() -> {
            operation.file.ranksExclude = seen[0] == 1;
            next.run();
        });
        if (channel.rank() == 0 && place[0] != 0) {
            operation.alwaysOnDisk(store.quick(), Disk.lockless(store::unlock), agree);
        } else {
            agree.run();
        }
    }
}
