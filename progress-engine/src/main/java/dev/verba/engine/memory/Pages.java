package dev.verba.engine.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Anonymous mappings. Closing a shared {@code Arena} would stop every thread, and leave the pages with
 * {@code malloc}.
 */
@SuppressWarnings("restricted")
final class Pages {
    private static final int PROT_READ_WRITE = 0x1 | 0x2;

    /** {@code MAP_ANONYMOUS} is 0x20 on Linux and 0x1000 on macOS, and each has no use for the other's bit. */
    private static final int MAP_PRIVATE_ANONYMOUS = 0x2 | 0x20 | 0x1000;

    private static final long MAP_FAILED = -1;

    private final MemorySegment mmap = Linker.nativeLinker().defaultLookup().findOrThrow("mmap");
    private final MemorySegment munmap = Linker.nativeLinker().defaultLookup().findOrThrow("munmap");

    /** Both functions take their arguments in registers, so one handle serves. Each takes milliseconds to make. */
    private final MethodHandle call = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    MemorySegment map(long bytes) {
        long address = call(mmap, 0, bytes);
        if (address == MAP_FAILED) {
            throw new OutOfMemoryError("The system refuses to map " + bytes + " more bytes of off-heap memory");
        }
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    void unmap(MemorySegment mapping) {
        call(munmap, mapping.address(), mapping.byteSize());
    }

    private long call(MemorySegment function, long address, long bytes) {
        try {
            return (long) call.invokeExact(
                    function, address, bytes, (long) PROT_READ_WRITE, (long) MAP_PRIVATE_ANONYMOUS, -1L, 0L);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new LinkageError("a downcall threw a checked exception", e);
        }
    }
}
