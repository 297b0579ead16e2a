package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_INLINE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_SIGNALED;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_RDMA_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_SEND;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.os.Platform;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.transport.rdma.verbs.QueuePair;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Counts the slots of a queue pair's send queue, and remembers what each request holds.
 *
 * <p>A card frees slots only when a later signalled completion is polled. Requests that hold something are always
 * signalled, so an idle sender sits on nothing. Of the rest, every {@value #SIGNAL_EVERY}nd is, and the one that takes
 * the last slot. A frame stays where it was written until its slot is free, so that another link can send it again.
 */
final class SendQueue {
    private static final int SIGNAL_EVERY = 32;

    private final QueuePair queuePair;
    private final int linkId;
    private final @Nullable SendBuffers buffers;
    private final MemorySegment inlineFrames;
    private final long firstInlineAddress;
    private final int inlineBytes;

    /** The length of each slot's frame, or 0 if it has none. */
    private final int[] frameBytes;

    private final int depth;
    private final @Nullable Slab[] slabs;
    private final DirectAccess.@Nullable Completion[] completions;

    // Sequence numbers wrap round; only their differences matter.
    private int posted;
    private int retired;
    private int unsignalled;
    private int slabsHeld;

    /** The depth is a power of two. A queue that carries no frames has no buffers, and no room inline. */
    SendQueue(QueuePair queuePair, int linkId, int depth, @Nullable SendBuffers buffers, int inlineBytes) {
        this.inlineBytes = Math.ceilDiv(inlineBytes, Platform.CACHE_LINE_BYTES) * Platform.CACHE_LINE_BYTES;
        inlineFrames = Arena.ofAuto().allocate((long) depth * this.inlineBytes, Platform.CACHE_LINE_BYTES);
        firstInlineAddress = inlineFrames.address();
        frameBytes = new int[depth];
        this.queuePair = queuePair;
        this.linkId = linkId;
        this.depth = depth;
        this.buffers = buffers;
        slabs = new Slab[depth];
        completions = new DirectAccess.Completion[depth];
    }

    boolean hasRoom() {
        return posted - retired < depth;
    }

    boolean isEmpty() {
        return posted == retired;
    }

    /** {@return whether any request in the queue is signalled} */
    boolean awaitsCompletion() {
        return posted - retired > unsignalled;
    }

    /** {@return how many requests have left the queue} It wraps round. */
    int retired() {
        return retired;
    }

    int slabsHeld() {
        return slabsHeld;
    }

    /** {@return where the next frame is written if it is to go inline} */
    long inlineAddress() {
        return firstInlineAddress + (long) (posted & (depth - 1)) * inlineBytes;
    }

    /** {@return 0, or an errno, as do the other ways to post} A refused request takes its slot too. */
    int sendInline(int bytes) {
        long address = inlineAddress();
        frameBytes[posted & (depth - 1)] = bytes;
        return post(IBV_WR_SEND, IBV_SEND_INLINE | signalIfDue(), address, bytes, 0, 0, 0);
    }

    /** The card may read the byte at any later time. */
    int writeByte(long address, int localKey, long peerAddress, int rkey, boolean signalled) {
        frameBytes[posted & (depth - 1)] = 0;
        int flags = (inlineBytes > 0 ? IBV_SEND_INLINE : 0) | (signalled ? IBV_SEND_SIGNALED : signalIfDue());
        return post(IBV_WR_RDMA_WRITE, flags, address, 1, localKey, peerAddress, rkey);
    }

    private int signalIfDue() {
        return unsignalled + 1 == SIGNAL_EVERY || posted + 1 - retired == depth ? IBV_SEND_SIGNALED : 0;
    }

    /** Takes the slab over, whatever the result. */
    int send(Slab slab, int bytes) {
        int slot = posted & (depth - 1);
        slabs[slot] = slab;
        slabsHeld++;
        frameBytes[slot] = bytes;
        return post(IBV_WR_SEND, IBV_SEND_SIGNALED, slab.address(), bytes, (int) slab.key(), 0, 0);
    }

    int transfer(
            int opcode,
            long address,
            int bytes,
            int localKey,
            long peerAddress,
            int rkey,
            DirectAccess.@Nullable Completion done) {
        completions[posted & (depth - 1)] = done;
        frameBytes[posted & (depth - 1)] = 0;
        return post(opcode, IBV_SEND_SIGNALED, address, bytes, localKey, peerAddress, rkey);
    }

    private int post(int opcode, int flags, long address, int bytes, int localKey, long peerAddress, int rkey) {
        long id = WorkId.ofSend(linkId, posted);
        int errno = queuePair.postSend(id, opcode, flags, address, bytes, localKey, peerAddress, rkey);
        posted++;
        unsignalled = (flags & IBV_SEND_SIGNALED) == 0 ? unsignalled + 1 : 0;
        return errno;
    }

    /** {@return copies of the frames that the peer's card is not known to have taken, oldest first} */
    List<byte[]> unconfirmedFrames() {
        List<byte[]> frames = new ArrayList<>();
        for (int sequence = retired; sequence != posted; sequence++) {
            int slot = sequence & (depth - 1);
            Slab slab = slabs[slot];
            if (frameBytes[slot] > 0) {
                MemorySegment frame = slab == null
                        ? inlineFrames.asSlice((long) slot * inlineBytes, frameBytes[slot])
                        : NativeMemory.ALL.asSlice(slab.address(), frameBytes[slot]);
                frames.add(frame.toArray(JAVA_BYTE));
            }
        }
        return frames;
    }

    /** Gives back all that the requests hold. The queue pair has been destroyed. */
    void retireAll() {
        var _ = retireThrough(posted - 1);
    }

    /** Frees the slots up to a request that has completed, and returns who waits for that request, if anyone. */
    DirectAccess.@Nullable Completion retireThrough(int sequence) {
        DirectAccess.Completion done = null;
        for (; sequence - retired >= 0; retired++) {
            int slot = retired & (depth - 1);
            Slab slab = slabs[slot];
            if (slab != null) {
                slabs[slot] = null;
                slabsHeld--;
                Objects.requireNonNull(buffers).release(slab);
            }
            done = completions[slot];
            completions[slot] = null;
        }
        return done;
    }
}
