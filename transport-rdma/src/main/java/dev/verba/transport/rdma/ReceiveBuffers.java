package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.ReceiveQueue;
import dev.verba.transport.rdma.verbs.VerbsException;

/** The buffers of one receive queue. Those whose frames have been delivered are posted again in batches. */
final class ReceiveBuffers {
    private static final int LONGEST_BATCH = 16;

    private final ReceiveQueue queue;
    private final int linkId;
    private final int frameBytes;
    private final long[] addresses;
    private final int[] keys;
    private int count;

    private final long[] batchIds;
    private final long[] batchAddresses;
    private final int[] batchKeys;
    private int waiting;

    /** It has no buffers until they are added. */
    ReceiveBuffers(ReceiveQueue queue, int linkId, int frameBytes, int firstCount, int mostCount) {
        this.queue = queue;
        this.linkId = linkId;
        this.frameBytes = frameBytes;
        addresses = new long[mostCount];
        keys = new int[mostCount];
        int batch = Math.clamp(firstCount / 8, 1, LONGEST_BATCH);
        batchIds = new long[batch];
        batchAddresses = new long[batch];
        batchKeys = new int[batch];
    }

    /** Posts the memory as further buffers. One thread at a time, which need not be the one that polls. */
    void add(PinnedMemory memory) throws VerbsException {
        for (long offset = 0; offset < memory.segment().byteSize(); offset += frameBytes) {
            addresses[count] = memory.address() + offset;
            keys[count] = memory.region().localKey();
            int errno = queue.postReceive(WorkId.ofReceive(linkId, count), addresses[count], frameBytes, keys[count]);
            if (errno != 0) {
                throw new VerbsException("ibv_post_recv", errno, "the queue refused a buffer");
            }
            count++;
        }
    }

    int count() {
        return count;
    }

    /** {@return how many frames may be promised a buffer} The other buffers may be waiting for their batch. */
    int usable() {
        return count - (batchIds.length - 1);
    }

    /** {@return 0, or an errno} */
    int repost(int buffer) {
        batchIds[waiting] = WorkId.ofReceive(linkId, buffer);
        batchAddresses[waiting] = addresses[buffer];
        batchKeys[waiting] = keys[buffer];
        if (++waiting < batchIds.length) {
            return 0;
        }
        waiting = 0;
        return queue.postReceives(batchIds, batchAddresses, frameBytes, batchKeys);
    }

    long address(int buffer) {
        return addresses[buffer];
    }
}
