package dev.verba.engine.file;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.verba.engine.os.Downcall;
import dev.verba.engine.os.Errno;
import dev.verba.engine.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/**
 * A file through Linux's own calls.
 *
 * <p>A {@code FileChannel} would close when its thread is interrupted, hide {@code errno}, and lock for the whole JVM.
 */
final class LinuxFileHandle implements FileHandle {
    private static final int O_NONBLOCK = 0x800;
    private static final int O_DSYNC = 0x1000;
    private static final int O_CLOEXEC = 0x80000;
    private static final int SEEK_END = 2;
    private static final int F_SETFL = 4;
    private static final int F_OFD_GETLK = 36;
    private static final int F_OFD_SETLK = 37;
    private static final short F_RDLCK = 0;
    private static final short F_WRLCK = 1;
    private static final short F_UNLCK = 2;

    /** {@code struct flock} of {@code <fcntl.h>}. */
    private static final StructLayout FLOCK = MemoryLayout.structLayout(
            JAVA_SHORT.withName("l_type"),
            JAVA_SHORT.withName("l_whence"),
            MemoryLayout.paddingLayout(4),
            JAVA_LONG.withName("l_start"),
            JAVA_LONG.withName("l_len"),
            JAVA_INT.withName("l_pid"),
            MemoryLayout.paddingLayout(4));

    private static final long L_TYPE = FLOCK.byteOffset(groupElement("l_type"));
    private static final long L_START = FLOCK.byteOffset(groupElement("l_start"));
    private static final long L_LEN = FLOCK.byteOffset(groupElement("l_len"));

    private final Downcall libc;
    private final MemorySegment flock = Arena.ofAuto().allocate(FLOCK);
    private final String path;
    private final long number;
    private final boolean readable;
    private final Mount mount;
    private final boolean hasLocks;

    private LinuxFileHandle(Downcall libc, String path, long number, boolean readable) {
        this.libc = libc;
        this.path = path;
        this.number = number;
        this.readable = readable;
        mount = Mount.ofDescriptor(number);
        hasLocks = control(F_OFD_GETLK, F_RDLCK, 0, 1) == 0;
    }

    static LinuxFileHandle open(String path, int flags, int permissions) {
        LinuxFileHandle opened = openOnce(path, flags, permissions);
        if (opened.hasLocks || !opened.mount.isNfs() || (flags & O_ACCMODE) == O_RDONLY) {
            return opened;
        }
        // With no lock to be had, only this keeps an NFS client from widening writes over other hosts' bytes.
        try {
            return openOnce(path, (flags & O_ACCMODE) | O_DSYNC, 0);
        } finally {
            opened.close();
        }
    }

    private static LinuxFileHandle openOnce(String path, int flags, int permissions) {
        Downcall libc = new Downcall(Arena.ofAuto());
        // Without O_NONBLOCK, opening a pipe would wait for its other end.
        long number = callOn(libc, Libc.open, path, flags | O_CLOEXEC | O_NONBLOCK, permissions);
        if (number == -Errno.EAGAIN) {
            // A file server holds a lease on it, and is about to give that up.
            number = callOn(libc, Libc.open, path, flags | O_CLOEXEC, permissions);
        }
        if (number < 0) {
            throw FileErrors.failure(-number, "open", path);
        }
        boolean readable = (flags & O_ACCMODE) != O_WRONLY;
        // Under O_NONBLOCK, Lustre fails I/O instead of waiting for a group lock.
        long probe = libc.call(Libc.fcntl, number, F_SETFL, 0, 0);
        if (probe == 0 && readable) {
            // Folders and pipes open well, but refuse even an empty read.
            probe = libc.call(Libc.pread, number, 0, 0, 0);
        }
        if (probe < 0) {
            long _ = libc.call(Libc.close, number, 0, 0, 0);
            throw FileErrors.failure(-probe, "open", path);
        }
        return new LinuxFileHandle(libc, path, number, readable);
    }

    static void delete(String path) {
        long result = callOn(new Downcall(Arena.ofAuto()), Libc.unlink, path, 0, 0);
        if (result < 0) {
            throw FileErrors.failure(-result, "delete", path);
        }
    }

    private static long callOn(Downcall libc, Libc function, String path, long second, long third) {
        try (Arena arena = Arena.ofConfined()) {
            return libc.call(function, arena.allocateFrom(path).address(), second, third, 0);
        }
    }

    @Override
    public boolean isReadable() {
        return readable;
    }

    @Override
    public long readSome(long address, long bytes, long offset) {
        return checked(libc.call(Libc.pread, number, address, bytes, offset), "read");
    }

    @Override
    public long writeSome(long address, long bytes, long offset) {
        long part = libc.call(Libc.pwrite, number, address, bytes, offset);
        return checked(part == 0 ? -Errno.ENOSPC : part, "write");
    }

    @Override
    public long size() {
        return checked(libc.call(Libc.lseek, number, 0, SEEK_END, 0), "find the size of");
    }

    @Override
    public void resize(long bytes) {
        checked(libc.call(Libc.ftruncate, number, bytes, 0, 0), "resize");
    }

    @Override
    public boolean reserve(long bytes) {
        // Not posix_fallocate: where this fails, that reads each block and writes to it, over what others write
        // meanwhile.
        long result = libc.call(Libc.fallocate, number, 0, 0, bytes);
        return result != -Errno.EOPNOTSUPP && checked(result, "reserve " + bytes + " bytes for") == 0;
    }

    @Override
    public void sync() {
        long result = libc.call(Libc.fsync, number, 0, 0, 0);
        // A device such as /dev/null has nothing to store.
        checked(result == -Errno.EINVAL ? 0 : result, "store");
    }

    @Override
    public Mount mount() {
        return mount;
    }

    @Override
    public boolean hasLocks() {
        return hasLocks;
    }

    @Override
    public boolean tryLock(boolean exclusive, long offset, long bytes) {
        long result = control(F_OFD_SETLK, exclusive || !readable ? F_WRLCK : F_RDLCK, offset, bytes);
        return result != -Errno.EAGAIN && result != -Errno.EACCES && checked(result, "lock") == 0;
    }

    @Override
    public boolean isLockedAt(long offset) {
        return control(F_OFD_GETLK, F_WRLCK, offset, 1) == 0
                && flock.get(JAVA_SHORT, L_TYPE) != F_UNLCK
                && flock.get(JAVA_LONG, L_START) == offset;
    }

    @Override
    public void unlock() {
        checked(control(F_OFD_SETLK, F_UNLCK, 0, 0), "unlock");
    }

    private long control(int command, short type, long offset, long bytes) {
        flock.fill((byte) 0); // An answer leaves its l_pid, which must be 0 in a request.
        flock.set(JAVA_SHORT, L_TYPE, type);
        flock.set(JAVA_LONG, L_START, offset);
        flock.set(JAVA_LONG, L_LEN, bytes);
        return libc.call(Libc.fcntl, number, command, flock.address(), 0);
    }

    @Override
    public void close() {
        checked(libc.call(Libc.close, number, 0, 0, 0), "close");
    }

    private long checked(long result, String action) {
        if (result < 0) {
            throw FileErrors.failure(-result, action, path);
        }
        return result;
    }
}
