package dev.verba.engine.p2p;

import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.os.Platform;
import dev.verba.engine.transport.DirectAccess;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The slabs at one end of one direction of a link, which the pieces of its pooled messages take in turn. It has memory only
 * while a message uses it. The transport sees that as one more buffer, and so keeps it registered between messages.
 */
final class SlabRing {
    /** One is packed, one is on the wire, one is unpacked, and word of the fourth is on its way back. */
    static final int SLABS = 4;

    /** A slab holds so many of the link's shortest pieces. */
    private static final int PIECES_A_SLAB = 4;

    private final Pool pool;
    private final DirectAccess direct;
    private @Nullable Memory memory;
    private @Nullable Registration registration;
    private int users;

    SlabRing(Pool pool, DirectAccess direct) {
        this.pool = pool;
        this.direct = direct;
    }

    /** {@return the length of a message's pieces on that link, or 0 if it is better sent in frames} */
    static int pieceBytes(@Nullable DirectAccess direct, long messageBytes) {
        int least = direct == null ? 0 : direct.minPieceBytes();
        if (least == 0 || messageBytes < 2L * least) {
            return 0;
        }
        long even = Math.ceilDiv(messageBytes, SLABS * Platform.CACHE_LINE_BYTES) * Platform.CACHE_LINE_BYTES;
        return Math.clamp(even, least, PIECES_A_SLAB * least);
    }

    long bytes() {
        return (long) SLABS * PIECES_A_SLAB * direct.minPieceBytes();
    }

    /** {@return where the slab of the piece with that number lies, in a ring at either end} */
    long offsetOf(int piece) {
        return (piece & (SLABS - 1)) * (bytes() / SLABS);
    }

    /** {@return false if there is no registered memory for it now} Otherwise the message must {@link #leave} in the end. */
    boolean tryJoin() {
        if (users == 0) {
            long bytes = bytes();
            Memory taken = pool.tryTake(bytes);
            if (taken == null) {
                return false;
            }
            registration = direct.register(taken, bytes, pool.writable);
            if (registration == null) {
                pool.giveBack(taken);
                return false;
            }
            memory = taken;
        }
        users++;
        return true;
    }

    void leave() {
        if (--users == 0) {
            registration().release();
            pool.giveBack(Objects.requireNonNull(memory));
            registration = null;
            memory = null;
        }
    }

    boolean isShared() {
        return users > 1;
    }

    long address() {
        return Objects.requireNonNull(memory).rawAddress();
    }

    Registration registration() {
        return Objects.requireNonNull(registration);
    }

    /** The memory of a rank's rings for one direction. Nothing waits for it: a message that finds none goes in frames. */
    static final class Pool implements AutoCloseable {
        /** As many as an all-to-all has peers at once. */
        private static final int MOST_RINGS = 16;

        private static final long IDLE_NANOS = 2_000_000_000L;

        private final boolean writable;
        private final List<Memory> all = new ArrayList<>(0);

        /** The most recently used is last. */
        private final ArrayDeque<Memory> spare = new ArrayDeque<>(0);

        private int fewestSpare;
        private long periodStartNanos = System.nanoTime();

        Pool(boolean writable) {
            this.writable = writable;
        }

        private @Nullable Memory tryTake(long bytes) {
            Memory memory = spare.pollLast();
            fewestSpare = Math.min(fewestSpare, spare.size());
            if (memory != null && memory.owner().byteSize() < bytes) {
                free(memory);
                memory = null;
            }
            if (memory == null && all.size() < MOST_RINGS) {
                Arena arena = Arena.ofShared();
                memory = new Memory(arena, arena.allocate(bytes, Platform.PAGE_BYTES));
                all.add(memory);
            }
            return memory;
        }

        private void giveBack(Memory memory) {
            spare.addLast(memory);
        }

        /** Frees all but one of those that a whole period has not needed. */
        void trim(long nowNanos) {
            if (nowNanos - periodStartNanos >= IDLE_NANOS) {
                for (; fewestSpare > 0 && all.size() > 1; fewestSpare--) {
                    free(spare.removeFirst());
                }
                fewestSpare = spare.size();
                periodStartNanos = nowNanos;
            }
        }

        private void free(Memory memory) {
            all.remove(memory);
            memory.arena().close();
        }

        /** No device may still be using any. */
        @Override
        public void close() {
            List.copyOf(all).forEach(this::free);
        }
    }

    private record Memory(Arena arena, MemorySegment owner) implements UserMemory {
        @Override
        public long rawAddress() {
            return owner.address();
        }

        @Override
        public MemorySegment.Scope scope() {
            return arena.scope();
        }
    }
}
