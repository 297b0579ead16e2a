package dev.verba.transport.rdma.verbs;

/** {@code struct ibv_qp}: one end of a reliable connection. */
public interface QueuePair extends ReceiveQueue, AutoCloseable {
    int number();

    /** {@return the longest inline send, which may be more than was asked for} */
    int inlineBytes();

    void modify(QueuePairChange change) throws VerbsException;

    /**
     * Posts one request. Its slot is free again only when its completion, or a later one's, has been polled. Allocates
     * nothing.
     *
     * @param opcode an {@code IBV_WR_} value
     * @param flags a sum of {@code IBV_SEND_} flags
     * @param bytes with 0, no address or key is looked at
     * @return 0, or an errno
     */
    int postSend(long id, int opcode, int flags, long address, int bytes, int localKey, long peerAddress, int rkey);

    @Override
    void close();
}
