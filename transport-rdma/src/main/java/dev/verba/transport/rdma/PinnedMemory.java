package dev.verba.transport.rdma;

import dev.verba.engine.os.Platform;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Zeroed memory of the transport's own, and its registration. */
record PinnedMemory(MemorySegment segment, MemoryRegion region, Arena arena) implements AutoCloseable {

    static PinnedMemory allocate(ProtectionDomain domain, long bytes, int access) throws VerbsException {
        Arena arena = Arena.ofShared();
        try {
            MemorySegment segment = arena.allocate(bytes, Platform.PAGE_BYTES);
            return new PinnedMemory(segment, domain.register(segment.address(), bytes, access), arena);
        } catch (VerbsException e) {
            arena.close();
            throw e;
        }
    }

    long address() {
        return segment.address();
    }

    @Override
    public void close() {
        region.close();
        arena.close();
    }
}
