package dev.verba.transport.rdma.verbs;

/** {@code struct ibv_srq}: one receive queue for many queue pairs. */
public interface SharedReceiveQueue extends ReceiveQueue, AutoCloseable {
    @Override
    void close();
}
