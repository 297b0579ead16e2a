package dev.verba.engine.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Memory that a pool has got from the system in one piece.
 *
 * @param pages what mapped it, or null if it is of the reserve, which stays until the pool is closed
 */
record Chunk(MemorySegment memory, @Nullable Pages pages, Registration registration, long key) {
    /** {@return what freeing it would give back to the system} */
    long mappedBytes() {
        return pages == null ? 0 : memory.byteSize();
    }

    void free() {
        registration.release();
        if (pages != null) {
            pages.unmap(memory);
        }
    }
}
