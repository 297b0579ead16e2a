package dev.verba.engine.file;

import static dev.verba.datatype.memory.NativeMemory.ALL;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.file.Disk.Manner;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Reads and writes the user's file, with the locks that keep handles from harming each other. Writing across holes reads
 * them and writes them back, so it takes an exclusive lock. Every other write takes a shared one, whatever this handle's
 * hints: another handle may be sieving, and an NFS client widens a write to whole cached pages unless it holds a lock.
 * What touches the file runs in a {@link Disk} task.
 */
final class Store {
    /** Runs that are closer than this, on average, are better moved together with their holes. */
    static final long DENSE_BYTES = 16 << 10;

    /** As a length to lock: all that can hold data. Under a lock with no end, NFS would widen writes again. */
    static final long ALL_BYTES = ViewLayout.MAX_OFFSET + 1;

    /** A local file system moves so much in milliseconds. Another thread would only compete with the ranks for a core. */
    private static final long BRIEF_BYTES = 16 << 20;

    /** What a task has counted, on its way to a counter that only the engine may write. */
    private record Tally(Counter counter, AtomicLong fresh) {}

    final FileHandle descriptor;

    private final AtomicLong reads = new AtomicLong();
    private final AtomicLong readBytes = new AtomicLong();
    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong writtenBytes = new AtomicLong();
    private final List<Tally> tallies;
    private final boolean local;
    private boolean locked;
    private boolean dirty;

    Store(FileHandle descriptor, Diagnostics diagnostics) {
        this.descriptor = descriptor;
        local = descriptor.mount().isLocal();
        tallies = List.of(
                new Tally(diagnostics.counter("io_reads"), reads),
                new Tally(diagnostics.counter("io_read_bytes"), readBytes),
                new Tally(diagnostics.counter("io_writes"), writes),
                new Tally(diagnostics.counter("io_written_bytes"), writtenBytes));
    }

    /** Runs inside the engine. */
    void publishCounts() {
        for (Tally tally : tallies) {
            tally.counter.add(tally.fresh.getAndSet(0));
        }
    }

    /** {@return how to run a task of a few calls that move so many bytes} */
    Manner mannerFor(long bytes) {
        return local && bytes <= BRIEF_BYTES ? Manner.BRIEF : Manner.LONG;
    }

    /** {@return how to run a task that moves no data} */
    Manner quick() {
        return mannerFor(0);
    }

    long read(long address, long bytes, long offset) {
        long got = descriptor.read(address, bytes, offset);
        reads.incrementAndGet();
        readBytes.addAndGet(got);
        return got;
    }

    /** Reads what lies past the end of the file as zeros. */
    void readPadded(long address, long bytes, long offset) {
        long got = read(address, bytes, offset);
        ALL.asSlice(address + got, bytes - got).fill((byte) 0);
    }

    /** Is to be called under a lock. */
    void write(long address, long bytes, long offset) {
        dirty = true;
        descriptor.write(address, bytes, offset);
        writes.incrementAndGet();
        writtenBytes.addAndGet(bytes);
    }

    /** {@return false if somebody is in the way} That includes this handle, whose locks the system cannot tell apart. */
    boolean tryLock(boolean exclusive, long offset, long bytes) {
        if (locked || (descriptor.hasLocks() && !descriptor.tryLock(exclusive, offset, bytes))) {
            return false;
        }
        locked = true;
        return true;
    }

    void unlock() {
        locked = false;
        if (descriptor.hasLocks()) {
            descriptor.unlock();
        }
    }

    /** {@return whether it got the lock, and ran the work under it} */
    boolean locking(boolean exclusive, long offset, long bytes, Runnable work) {
        if (!tryLock(exclusive, offset, bytes)) {
            return false;
        }
        try {
            work.run();
        } finally {
            unlock();
        }
        return true;
    }

    void resize(long bytes) {
        dirty = true;
        descriptor.resize(bytes);
    }

    /**
     * Where the file system cannot reserve space, zeros are written past the end, and never over what is there.
     *
     * @param excludesAll whether a lock keeps every other writer out. If not, the last zero alone is written.
     * @return false if somebody holds the lock
     */
    boolean preallocate(long bytes, boolean excludesAll) {
        dirty = true;
        return bytes == 0
                || descriptor.reserve(bytes)
                || locking(true, 0, Math.min(bytes, ALL_BYTES), () -> {
                    long end = descriptor.size();
                    descriptor.writeZeros(excludesAll ? end : Math.max(end, bytes - 1), bytes);
                });
    }

    void flush() {
        if (dirty) {
            descriptor.sync();
            dirty = false;
        }
    }

    /** Taking a lock makes an NFS client check its cache against the server. {@return false if somebody holds it} */
    boolean forgetCache() {
        return locking(false, 0, ALL_BYTES, () -> {});
    }
}
