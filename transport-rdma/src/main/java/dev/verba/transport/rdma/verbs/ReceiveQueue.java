package dev.verba.transport.rdma.verbs;

/** Where buffers wait for the peer's sends. */
public interface ReceiveQueue {
    /** {@return 0, or an errno} Allocates nothing. */
    int postReceive(long id, long address, int bytes, int localKey);
}
