package dev.verba.engine.memory;

import dev.verba.engine.os.Downcall;
import dev.verba.engine.os.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Anonymous mappings. Closing a shared {@code Arena} would stop every thread, and leave the pages with
 * {@code malloc}.
 */
@SuppressWarnings("restricted")
final class Pages {
    private static final int PROT_READ_WRITE = 0x1 | 0x2;

    /** {@code MAP_ANONYMOUS} is 0x20 on Linux and 0x1000 on macOS, and each has no use for the other's bit. */
    private static final int MAP_PRIVATE_ANONYMOUS = 0x2 | 0x20 | 0x1000;

    private final Downcall libc;

    Pages(Arena arena) {
        libc = new Downcall(arena);
    }

    MemorySegment map(long bytes) {
        long address = libc.call(Libc.mmap, 0, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
        if (address < 0) {
            throw new OutOfMemoryError("The system refuses to map " + bytes + " more bytes of off-heap memory");
        }
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }

    void unmap(MemorySegment mapping) {
        libc.call(Libc.munmap, mapping.address(), mapping.byteSize(), 0, 0);
    }
}
