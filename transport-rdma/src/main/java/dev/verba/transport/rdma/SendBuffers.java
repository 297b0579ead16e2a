package dev.verba.transport.rdma;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.memory.SlabPool;
import dev.verba.transport.rdma.verbs.MemoryRegion;
import dev.verba.transport.rdma.verbs.ProtectionDomain;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where frames too long to go inline are written, for all of a card's links: a pool of slabs.
 *
 * <p>A slab comes back only when the peer has taken its frame, which a peer that is computing does not do. So a link
 * holds a limited number, and half the pool is kept for links that hold none. All slabs are of one size, so that small
 * frames cannot carve the pool up and leave no room for a large one.
 */
final class SendBuffers implements AutoCloseable {
    private static final int MOST_SLABS_PER_LINK = 32;

    private final SlabPool pool;
    private final int slabBytes;
    private int capacity;
    private int taken;

    /** The slab in which the next frame is written. No link has it yet, so an abandoned frame holds nothing. */
    private @Nullable Slab next;

    private @Nullable VerbsException refusal;

    SendBuffers(ProtectionDomain domain, MemoryBudget budget, int access, Diagnostics diagnostics)
            throws VerbsException {
        slabBytes = budget.frameBytes();
        capacity = budget.slabs();
        pool = new SlabPool(
                "rdma_pool", (long) capacity * slabBytes, chunk -> register(domain, chunk, access), diagnostics);
        // Sends wait for slabs, so there must be some.
        if (!pool.prepare(slabBytes)) {
            pool.close();
            throw Objects.requireNonNull(refusal);
        }
    }

    private @Nullable Registration register(ProtectionDomain domain, MemorySegment chunk, int access) {
        try {
            return new Chunk(domain.register(chunk.address(), chunk.byteSize(), access));
        } catch (VerbsException e) {
            refusal = e;
            return null;
        }
    }

    /** {@return the slab that {@link #take} will give a link that already holds this many, or null if it must wait} */
    @Nullable
    Slab peek(int held) {
        if (held > 0 && (held >= MOST_SLABS_PER_LINK || 2 * taken >= capacity)) {
            return null;
        }
        if (next == null) {
            next = pool.tryTake(slabBytes);
            if (next == null) {
                capacity = taken; // The device may have refused to let the pool grow as far as planned.
            }
        }
        return next;
    }

    Slab take() {
        Slab slab = Objects.requireNonNull(next);
        next = null;
        taken++;
        return slab;
    }

    void release(Slab slab) {
        taken--;
        pool.release(slab);
    }

    void trim(long nowNanos) {
        pool.trim(nowNanos);
    }

    @Override
    public void close() {
        pool.close();
    }

    private record Chunk(MemoryRegion region) implements Registration {
        @Override
        public long key() {
            return region.localKey();
        }

        @Override
        public void release() {
            region.close();
        }
    }
}
