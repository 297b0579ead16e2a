package dev.verba.transport.shm;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.os.Downcall;
import dev.verba.engine.os.Errno;
import dev.verba.engine.os.Libc;
import java.lang.foreign.Arena;

/**
 * Linux's cross-memory attach, process_vm_readv(2) and process_vm_writev(2). Linking takes tens of milliseconds, so
 * this class is left unloaded until a message wants it. One thread at a time.
 */
final class CrossMemoryAttach {
    /** The kernel moves less than 2 GiB in one call. */
    private static final long MAX_CALL_BYTES = 1 << 30;

    private static final int IOVEC_BYTES = 16;
    private static final boolean EXISTS =
            ADDRESS.byteSize() == Long.BYTES && Libc.process_vm_readv.exists() && Libc.process_vm_writev.exists();

    private final long iovecs;

    /** A call need not lock this kind of arena. */
    private final Downcall libc = new Downcall(Arena.ofAuto());

    CrossMemoryAttach(Arena arena) {
        iovecs = arena.allocate(2 * IOVEC_BYTES, Long.BYTES).address();
    }

    /** {@return 0, or the errno that stopped the copy} */
    int copy(boolean read, long pid, long localAddress, long remoteAddress, long bytes) {
        if (!EXISTS) {
            return Errno.ENOSYS;
        }
        for (long done = 0; done < bytes; ) {
            long length = Math.min(bytes - done, MAX_CALL_BYTES);
            describe(iovecs, localAddress + done, length);
            describe(iovecs + IOVEC_BYTES, remoteAddress + done, length);
            long copied = call(read, pid);
            if (copied <= 0) {
                return copied == 0 ? Errno.EFAULT : (int) -copied;
            }
            done += copied;
        }
        return 0;
    }

    private static void describe(long iovec, long address, long bytes) {
        NativeMemory.putLong(iovec, address);
        NativeMemory.putLong(iovec + Long.BYTES, bytes);
    }

    private long call(boolean read, long pid) {
        return libc.call(
                read ? Libc.process_vm_readv : Libc.process_vm_writev, pid, iovecs, 1, iovecs + IOVEC_BYTES, 1, 0);
    }
}
