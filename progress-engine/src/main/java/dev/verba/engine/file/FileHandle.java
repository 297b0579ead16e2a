package dev.verba.engine.file;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.Arena;

/** A file that this rank has open. Offsets and lengths are bytes, and failures are {@link Mistake}s. */
sealed interface FileHandle permits LinuxFileHandle, ChannelFileHandle {
    // Linux's values, whatever the system.
    int O_RDONLY = 0;
    int O_WRONLY = 1;
    int O_RDWR = 2;
    int O_ACCMODE = 3;
    int O_CREAT = 0x40;
    int O_EXCL = 0x80;

    int ZEROS_BYTES = 1 << 20;

    /** A file that is only to be written is opened for reading too where that is allowed, so that holes can be kept. */
    static FileHandle open(String path, int flags, int permissions) {
        checkName(path);
        if ((flags & O_ACCMODE) == O_WRONLY) {
            try {
                return open(path, (flags & ~O_ACCMODE) | O_RDWR, permissions);
            } catch (Mistake e) {
                if (e.errorClass != ErrorClass.ACCESS) {
                    throw e;
                }
            }
        }
        return isLinux()
                ? LinuxFileHandle.open(path, flags, permissions)
                : ChannelFileHandle.open(path, flags, permissions);
    }

    static void delete(String path) {
        checkName(path);
        if (isLinux()) {
            LinuxFileHandle.delete(path);
        } else {
            ChannelFileHandle.delete(path);
        }
    }

    private static boolean isLinux() {
        return "Linux".equals(System.getProperty("os.name"));
    }

    private static void checkName(String path) {
        if (path.indexOf(0) >= 0) {
            throw new Mistake(
                    ErrorClass.BAD_FILE,
                    "The name \"" + path.replace("\0", "\\0") + "\" has a NUL in it. Remove that.");
        }
    }

    boolean isReadable();

    /** {@return the bytes read, which are fewer only at the end of the file} */
    default long read(long address, long bytes, long offset) {
        long done = 0;
        while (done < bytes) {
            long part = readSome(address + done, bytes - done, offset + done);
            if (part <= 0) {
                break;
            }
            done += part;
        }
        return done;
    }

    default void write(long address, long bytes, long offset) {
        for (long done = 0; done < bytes; ) {
            done += writeSome(address + done, bytes - done, offset + done);
        }
    }

    /** {@return the bytes that one call read, or 0 or less at the end of the file} */
    long readSome(long address, long bytes, long offset);

    /** {@return the bytes that one call wrote} */
    long writeSome(long address, long bytes, long offset);

    long size();

    void resize(long bytes);

    /** Reserves the first so many bytes, and writes none. {@return false if the file system cannot} */
    boolean reserve(long bytes);

    default void writeZeros(long from, long to) {
        try (Arena arena = Arena.ofConfined()) {
            long zeros = arena.allocate(ZEROS_BYTES).address();
            for (long at = from; at < to; at += ZEROS_BYTES) {
                write(zeros, Math.min(to - at, ZEROS_BYTES), at);
            }
        }
    }

    void sync();

    /** {@return what was found at opening} */
    Mount mount();

    /** {@return whether the file system had locks at opening} */
    boolean hasLocks();

    /** Takes a lock that belongs to this descriptor, not to the process. {@return false if another is in the way} */
    boolean tryLock(boolean exclusive, long offset, long bytes);

    /** {@return whether another descriptor is seen to hold a lock that starts at this byte} This one holds none. */
    boolean isLockedAt(long offset);

    void unlock();

    void close();
}
