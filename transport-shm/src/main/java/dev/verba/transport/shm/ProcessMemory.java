package dev.verba.transport.shm;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Linux's cross-memory attach, process_vm_readv(2) and process_vm_writev(2). Linking takes tens of milliseconds, so
 * this class is left unloaded until a message wants it. One thread at a time.
 */
final class ProcessMemory {
    /** The kernel moves less than 2 GiB in one call. */
    private static final long MAX_CALL_BYTES = 1 << 30;

    private static final int IOVEC_BYTES = 16;
    private static final @Nullable MethodHandle READ = link("process_vm_readv");
    private static final @Nullable MethodHandle WRITE = link("process_vm_writev");
    private static final MemoryLayout CALL_STATE = Linker.Option.captureStateLayout();
    private static final long ERRNO = CALL_STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
    private static final int ENOSYS = 38;
    private static final int EFAULT = 14;

    private final long iovecs;
    private final MemorySegment callState;

    ProcessMemory(Arena arena) {
        iovecs = arena.allocate(2 * IOVEC_BYTES, Long.BYTES).address();
        // Seen as of the global scope, which a call need not lock.
        callState = unscoped(arena.allocate(CALL_STATE));
    }

    /** {@return 0, or the errno that stopped the copy} */
    int copy(boolean read, long pid, long localAddress, long remoteAddress, long bytes) {
        if (READ == null || WRITE == null) {
            return ENOSYS;
        }
        for (long done = 0; done < bytes; ) {
            long length = Math.min(bytes - done, MAX_CALL_BYTES);
            describe(iovecs, localAddress + done, length);
            describe(iovecs + IOVEC_BYTES, remoteAddress + done, length);
            long copied = call(read, (int) pid);
            if (copied <= 0) {
                return copied == 0 ? EFAULT : callState.get(JAVA_INT, ERRNO);
            }
            done += copied;
        }
        return 0;
    }

    private static void describe(long iovec, long address, long bytes) {
        NativeMemory.putLong(iovec, address);
        NativeMemory.putLong(iovec + Long.BYTES, bytes);
    }

    private long call(boolean read, int pid) {
        long local = iovecs;
        long remote = local + IOVEC_BYTES;
        try {
            return read
                    ? (long) Objects.requireNonNull(READ).invokeExact(callState, pid, local, 1L, remote, 1L, 0L)
                    : (long) Objects.requireNonNull(WRITE).invokeExact(callState, pid, local, 1L, remote, 1L, 0L);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    @SuppressWarnings("restricted")
    private static MemorySegment unscoped(MemorySegment segment) {
        return MemorySegment.ofAddress(segment.address()).reinterpret(segment.byteSize());
    }

    @SuppressWarnings("restricted")
    private static @Nullable MethodHandle link(String name) {
        Linker linker = Linker.nativeLinker();
        FunctionDescriptor signature =
                FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
        return linker.defaultLookup()
                .find(name)
                .filter(_ -> ADDRESS.byteSize() == Long.BYTES)
                .map(function -> linker.downcallHandle(function, signature, Linker.Option.captureCallState("errno")))
                .orElse(null);
    }
}
