package dev.verba.engine.file;

import static dev.verba.datatype.memory.NativeMemory.ALL;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.file.FileException.Problem;

/**
 * Reads and writes the user's file, with the locks that keep ranks from harming each other. Writing across holes reads
 * them and writes them back, so it takes an exclusive lock, and every other write takes a shared one. No lock is held
 * while a rank waits for a message or for another lock.
 */
final class Store {
    /** Runs that are closer than this, on average, are better moved together with their holes. */
    static final long DENSE_BYTES = 16 << 10;

    final Descriptor descriptor;

    private final String path;
    private final Counter reads;
    private final Counter readBytes;
    private final Counter writes;
    private final Counter writtenBytes;
    private final boolean hasLocks;
    private boolean sievesWrites;
    private boolean locked;
    private boolean dirty;

    Store(Descriptor descriptor, String path, Diagnostics diagnostics) {
        this.descriptor = descriptor;
        this.path = path;
        reads = diagnostics.counter("io_reads");
        readBytes = diagnostics.counter("io_read_bytes");
        writes = diagnostics.counter("io_writes");
        writtenBytes = diagnostics.counter("io_written_bytes");
        hasLocks = descriptor.hasLocks();
    }

    /** {@return whether this rank could write across holes} */
    boolean canSieveWrites() {
        return hasLocks && descriptor.isReadable();
    }

    boolean sievesWrites() {
        return sievesWrites;
    }

    /** All ranks must choose alike. */
    void sieveWrites(boolean on) {
        sievesWrites = on;
    }

    long read(long address, long bytes, long offset) {
        long got = descriptor.read(address, bytes, offset);
        reads.increment();
        readBytes.add(got);
        return got;
    }

    /** Reads what lies past the end of the file as zeros. */
    void readPadded(long address, long bytes, long offset) {
        long got = read(address, bytes, offset);
        ALL.asSlice(address + got, bytes - got).fill((byte) 0);
    }

    /** Is to be called within {@link #writing} or {@link #locking}. */
    void write(long address, long bytes, long offset) {
        dirty = true;
        descriptor.write(address, bytes, offset);
        writes.increment();
        writtenBytes.add(bytes);
    }

    /** Runs writes that touch no hole. */
    void writing(long offset, long bytes, Runnable work) {
        if (sievesWrites) {
            locking(false, offset, bytes, work);
        } else {
            work.run();
        }
    }

    /** Runs the work under a lock, unless an atomic access already holds one round it. */
    void locking(boolean exclusive, long offset, long bytes, Runnable work) {
        if (locked) {
            work.run();
            return;
        }
        if (!descriptor.lock(exclusive, offset, bytes)) {
            throw new FileException(
                    Problem.IO, "Could not lock \"" + path + "\". Check the file system's lock service.");
        }
        locked = true;
        try {
            work.run();
        } finally {
            locked = false;
            descriptor.unlock();
        }
    }

    void requireLocks() {
        if (!hasLocks) {
            throw new FileException(
                    Problem.UNSUPPORTED_OPERATION,
                    "Atomic mode needs locks, and the file system of \"" + path
                            + "\" has none. Mount it with locks, or order the accesses with sync and barrier.");
        }
    }

    void resize(long bytes) {
        dirty = true;
        descriptor.resize(bytes);
    }

    void preallocate(long bytes) {
        dirty = true;
        descriptor.preallocate(bytes);
    }

    void flush() {
        if (dirty) {
            descriptor.sync();
            dirty = false;
        }
    }

    /** Taking a lock makes an NFS client check its cache against the server. */
    void forgetCache() {
        if (hasLocks) {
            locking(false, 0, Descriptor.TO_THE_END, () -> {});
        }
    }
}
