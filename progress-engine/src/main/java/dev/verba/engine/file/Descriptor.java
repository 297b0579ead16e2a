package dev.verba.engine.file;

import dev.verba.engine.file.FileException.Problem;

/** A file that this rank has open. Offsets and lengths are bytes, and failures are {@link FileException}s. */
sealed interface Descriptor permits LinuxDescriptor, ChannelDescriptor {
    // Linux's values, whatever the system.
    int O_RDONLY = 0;
    int O_WRONLY = 1;
    int O_RDWR = 2;
    int O_ACCMODE = 3;
    int O_CREAT = 0x40;
    int O_EXCL = 0x80;

    /** As a length to lock: all that follows. */
    long TO_THE_END = 0;

    /** A file that is only to be written is opened for reading too where that is allowed, so that holes can be kept. */
    static Descriptor open(String path, int flags, int permissions) {
        checkName(path);
        if ((flags & O_ACCMODE) == O_WRONLY) {
            try {
                return open(path, (flags & ~O_ACCMODE) | O_RDWR, permissions);
            } catch (FileException e) {
                if (e.problem() != Problem.ACCESS) {
                    throw e;
                }
            }
        }
        return isLinux()
                ? LinuxDescriptor.open(path, flags, permissions)
                : ChannelDescriptor.open(path, flags, permissions);
    }

    static void delete(String path) {
        checkName(path);
        if (isLinux()) {
            LinuxDescriptor.delete(path);
        } else {
            ChannelDescriptor.delete(path);
        }
    }

    private static boolean isLinux() {
        return "Linux".equals(System.getProperty("os.name"));
    }

    private static void checkName(String path) {
        if (path.indexOf(0) >= 0) {
            throw new FileException(
                    Problem.BAD_FILE, "The name \"" + path.replace("\0", "\\0") + "\" has a NUL in it. Remove that.");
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

    void preallocate(long bytes);

    void sync();

    /** {@return whether the file system has locks} */
    boolean hasLocks();

    /** Waits for a lock that belongs to this descriptor, not to the process. {@return false if it is refused} */
    boolean lock(boolean exclusive, long offset, long bytes);

    void unlock();

    void close();
}
