package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.onesided.RegisteredMemory;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Zeroed off-heap memory from {@link MPI#allocMem}. Once it is freed, any use of the segment or of a buffer on it throws
 * {@link IllegalStateException}.
 */
public final class AllocatedMemory implements Freeable {
    private final LocalRank rank;
    private final RegisteredMemory memory;

    private AllocatedMemory(LocalRank rank, RegisteredMemory memory) {
        this.rank = rank;
        this.memory = memory;
    }

    static AllocatedMemory allocate(long bytes, @Nullable Info info) {
        LocalRank rank = LocalRank.current();
        return rank.locked(() -> new AllocatedMemory(
                rank,
                new RegisteredMemory(rank.engine.services(), WinBuffers.sizeBytes(bytes, 1), Hint.alignmentIn(info))));
    }

    static void release(@Nullable AllocatedMemory given) {
        LocalRank rank = given != null ? given.rank : LocalRank.current();
        rank.runLocked(() -> {
            if (given == null || given.isNull()) {
                throw new Mistake(MPI.ERR_BASE, "The memory is null or has been freed. Free what allocMem gave, once.");
            }
            given.memory.free();
        });
    }

    /** {@return the memory, which begins on a page} Any thread may use it. */
    public MemorySegment getSegment() {
        return memory.segment();
    }

    /** {@return a new buffer in native order on the memory, which must be under 2 GiB} */
    public ByteBuffer getBuffer() {
        return WinBuffers.asBuffer(memory.segment());
    }

    /** {@return whether it has been freed} */
    @Override
    public boolean isNull() {
        return !getSegment().scope().isAlive();
    }

    /** The same as {@link MPI#freeMem}. */
    @Override
    @MpiCall("MPI_Free_mem")
    public void free() throws MPIException {
        release(this);
    }
}
