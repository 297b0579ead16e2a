package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_INLINE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_SEND_SIGNALED;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_SEND;

import dev.verba.engine.memory.Slab;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.transport.rdma.verbs.QueuePair;
import org.jspecify.annotations.Nullable;

/**
 * Counts the slots of a queue pair's send queue, and remembers what each request holds.
 *
 * <p>A card frees slots only when a later signalled completion is polled. Requests that hold something are always
 * signalled, so an idle sender sits on nothing. Of the rest, every {@value #SIGNAL_EVERY}nd is, and the one that takes
 * the last slot.
 */
final class SendQueue {
    private static final int SIGNAL_EVERY = 32;

    private final QueuePair queuePair;
    private final int linkId;
    private final SendBuffers buffers;
    private final int depth;
    private final @Nullable Slab[] slabs;
    private final DirectAccess.@Nullable Completion[] completions;

    // Sequence numbers wrap round; only their differences matter.
    private int posted;
    private int retired;
    private int unsignalled;
    private int slabsHeld;

    /** The depth is a power of two. */
    SendQueue(QueuePair queuePair, int linkId, int depth, SendBuffers buffers) {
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

    int slabsHeld() {
        return slabsHeld;
    }

    /** {@return 0, or an errno, as do the other ways to post} */
    int sendInline(long address, int bytes) {
        boolean signal = unsignalled + 1 == SIGNAL_EVERY || posted + 1 - retired == depth;
        return post(
                IBV_WR_SEND, signal ? IBV_SEND_INLINE | IBV_SEND_SIGNALED : IBV_SEND_INLINE, address, bytes, 0, 0, 0);
    }

    /** Takes the slab over, whatever the result. */
    int send(Slab slab, int bytes) {
        int slot = posted & (depth - 1);
        int errno = post(IBV_WR_SEND, IBV_SEND_SIGNALED, slab.address(), bytes, (int) slab.key(), 0, 0);
        if (errno == 0) {
            slabs[slot] = slab;
            slabsHeld++;
        } else {
            buffers.release(slab);
        }
        return errno;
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
        return post(opcode, IBV_SEND_SIGNALED, address, bytes, localKey, peerAddress, rkey);
    }

    private int post(int opcode, int flags, long address, int bytes, int localKey, long peerAddress, int rkey) {
        long id = WorkId.ofSend(linkId, posted);
        int errno = queuePair.postSend(id, opcode, flags, address, bytes, localKey, peerAddress, rkey);
        if (errno == 0) {
            posted++;
            unsignalled = (flags & IBV_SEND_SIGNALED) == 0 ? unsignalled + 1 : 0;
        }
        return errno;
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
                buffers.release(slab);
            }
            done = completions[slot];
            completions[slot] = null;
        }
        return done;
    }
}
