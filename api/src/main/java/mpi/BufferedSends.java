package mpi;

import dev.verba.engine.message.Progress;
import org.jspecify.annotations.Nullable;

/**
 * The room that a rank has attached for buffered sends. The array only sets how much: each message gets a copy of its
 * own, so that the room cannot become fragmented.
 */
final class BufferedSends {
    private byte @Nullable [] attached;
    private long usedBytes;

    void attach(byte @Nullable [] buffer) {
        if (attached != null) {
            throw new Mistake(
                    MPI.ERR_BUFFER, "A buffer of " + attached.length + " bytes is already attached. Detach it first.");
        }
        attached = Mistake.requireGiven(buffer, MPI.ERR_BUFFER, "buffer");
    }

    byte @Nullable [] detach(Progress progress) {
        progress.await(() -> usedBytes == 0);
        byte[] buffer = attached;
        attached = null;
        return buffer;
    }

    void reserve(long messageBytes, Progress progress) {
        long needed = messageBytes + MPI.BSEND_OVERHEAD;
        long capacity = attached == null ? 0 : attached.length;
        if (!progress.test(() -> usedBytes + needed <= capacity)) {
            throw new Mistake(
                    MPI.ERR_BUFFER,
                    "The message needs " + needed + " bytes with MPI.BSEND_OVERHEAD, but " + (capacity - usedBytes)
                            + " of the " + capacity + " attached are free. Give MPI.attachBuffer a larger array.");
        }
        usedBytes += needed;
    }

    void release(long messageBytes) {
        usedBytes -= messageBytes + MPI.BSEND_OVERHEAD;
    }
}
