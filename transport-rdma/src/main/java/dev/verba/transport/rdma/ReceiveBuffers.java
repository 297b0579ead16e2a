package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.ReceiveQueue;
import dev.verba.transport.rdma.verbs.VerbsException;

/** The buffers of one receive queue. Each is always posted, except while its frame is being delivered. */
final class ReceiveBuffers {
    private final ReceiveQueue queue;
    private final int linkId;
    private final long firstAddress;
    private final int key;
    private final int frameBytes;
    private final int count;

    ReceiveBuffers(ReceiveQueue queue, int linkId, PinnedMemory memory, int frameBytes) {
        this.queue = queue;
        this.linkId = linkId;
        this.frameBytes = frameBytes;
        firstAddress = memory.address();
        key = memory.region().localKey();
        count = (int) (memory.segment().byteSize() / frameBytes);
    }

    void postAll() throws VerbsException {
        for (int buffer = 0; buffer < count; buffer++) {
            int errno = post(buffer);
            if (errno != 0) {
                throw new VerbsException("ibv_post_recv", errno, "the queue refused a buffer");
            }
        }
    }

    /** {@return 0, or an errno} */
    int post(int buffer) {
        return queue.postReceive(WorkId.ofReceive(linkId, buffer), address(buffer), frameBytes, key);
    }

    long address(int buffer) {
        return firstAddress + (long) buffer * frameBytes;
    }
}
