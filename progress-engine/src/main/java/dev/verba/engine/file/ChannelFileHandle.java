package dev.verba.engine.file;

import static dev.verba.datatype.memory.NativeMemory.ALL;

import dev.verba.engine.os.Errno;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * A file through the JDK alone, for systems whose flags, error numbers and locks are not Linux's. The channel is the
 * asynchronous kind, since the plain one closes when its thread is interrupted.
 */
final class ChannelFileHandle implements FileHandle {
    private static final int MAX_CALL_BYTES = 1 << 30;
    private static final int S_IFMT = 0xF000;
    private static final int S_IFIFO = 0x1000;

    private final AsynchronousFileChannel channel;
    private final String path;
    private final boolean readable;
    private final Mount mount;
    private final boolean hasLocks;
    private @Nullable FileLock held;

    private interface Step<T> {
        T run() throws IOException;
    }

    private ChannelFileHandle(AsynchronousFileChannel channel, String path, boolean readable) {
        this.channel = channel;
        this.path = path;
        this.readable = readable;
        mount = Mount.ofPath(Path.of(path));
        hasLocks = findLocks();
    }

    static ChannelFileHandle open(String path, int flags, int permissions) {
        Set<StandardOpenOption> options = EnumSet.of(StandardOpenOption.READ, StandardOpenOption.WRITE);
        if ((flags & O_ACCMODE) != O_RDWR) {
            options.remove((flags & O_ACCMODE) == O_RDONLY ? StandardOpenOption.WRITE : StandardOpenOption.READ);
        }
        if ((flags & O_CREAT) != 0) {
            options.add((flags & O_EXCL) != 0 ? StandardOpenOption.CREATE_NEW : StandardOpenOption.CREATE);
        }
        Set<PosixFilePermission> allowed = EnumSet.allOf(PosixFilePermission.class);
        allowed.removeIf(each -> (permissions & 0x100 >> each.ordinal()) == 0);
        Path file = parse(path, "open");
        return attempt("open", path, () -> {
            // A folder would open well, and a pipe would wait for its other end.
            if (Files.isDirectory(file)) {
                throw FileErrors.failure(Errno.EISDIR, "open", path);
            }
            if (Files.exists(file) && ((int) Files.getAttribute(file, "unix:mode") & S_IFMT) == S_IFIFO) {
                throw FileErrors.failure(Errno.ESPIPE, "open", path);
            }
            var channel =
                    AsynchronousFileChannel.open(file, options, null, PosixFilePermissions.asFileAttribute(allowed));
            return new ChannelFileHandle(channel, path, options.contains(StandardOpenOption.READ));
        });
    }

    static void delete(String path) {
        Path file = parse(path, "delete");
        if (Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
            throw FileErrors.failure(Errno.EISDIR, "delete", path);
        }
        try {
            Files.delete(file);
        } catch (IOException e) {
            throw FileErrors.failure(e, "delete", path);
        }
    }

    private static Path parse(String path, String action) {
        if (path.isEmpty()) {
            throw FileErrors.failure(Errno.ENOENT, action, path);
        }
        try {
            return Path.of(path);
        } catch (InvalidPathException e) {
            throw FileErrors.failure(new IOException(e.getReason(), e), action, path);
        }
    }

    @Override
    public boolean isReadable() {
        return readable;
    }

    @Override
    public long readSome(long address, long bytes, long offset) {
        return finish(channel.read(view(address, bytes), offset), "read");
    }

    @Override
    public long writeSome(long address, long bytes, long offset) {
        return finish(channel.write(view(address, bytes), offset), "write");
    }

    private static ByteBuffer view(long address, long bytes) {
        return ALL.asSlice(address, Math.min(bytes, MAX_CALL_BYTES)).asByteBuffer();
    }

    @Override
    public long size() {
        return attempt("find the size of", path, channel::size);
    }

    @Override
    public void resize(long bytes) {
        if (bytes > size()) {
            var _ = finish(channel.write(ByteBuffer.allocate(1), bytes - 1), "resize");
        } else {
            var _ = attempt("resize", path, () -> channel.truncate(bytes));
        }
    }

    @Override
    public boolean reserve(long bytes) {
        return false;
    }

    @Override
    public void sync() {
        try {
            channel.force(true);
        } catch (IOException e) {
            // A device such as /dev/null has nothing to store.
            if (Files.isRegularFile(Path.of(path))) {
                throw FileErrors.failure(e, "store", path);
            }
        }
    }

    @Override
    public Mount mount() {
        return mount;
    }

    @Override
    public boolean hasLocks() {
        return hasLocks;
    }

    private boolean findLocks() {
        try {
            var _ = take(false, 0, 1);
            unlock();
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public boolean tryLock(boolean exclusive, long offset, long bytes) {
        return attempt("lock", path, () -> take(exclusive, offset, bytes));
    }

    /** The JDK cannot ask without taking. */
    @Override
    public boolean isLockedAt(long offset) {
        try {
            boolean before = take(false, offset - 1, 1);
            unlock();
            return before && !take(false, offset, 1);
        } catch (IOException _) {
            return false;
        } finally {
            unlock();
        }
    }

    private boolean take(boolean exclusive, long offset, long bytes) throws IOException {
        try {
            held = channel.tryLock(offset, bytes, readable && !exclusive);
            return held != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }

    @Override
    public void unlock() {
        FileLock lock = held;
        held = null;
        try {
            if (lock != null) {
                lock.release();
            }
        } catch (IOException e) {
            throw FileErrors.failure(e, "unlock", path);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw FileErrors.failure(e, "close", path);
        }
    }

    /** MPI calls cannot be interrupted, and the memory must stay until the transfer is over. */
    private int finish(Future<Integer> transfer, String action) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return transfer.get();
                } catch (InterruptedException _) {
                    interrupted = true;
                }
            }
        } catch (ExecutionException e) {
            throw FileErrors.failure(e.getCause() instanceof IOException io ? io : new IOException(e), action, path);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static <T> T attempt(String action, String path, Step<T> step) {
        try {
            return step.run();
        } catch (IOException e) {
            throw FileErrors.failure(e, action, path);
        }
    }
}
