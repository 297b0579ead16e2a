package dev.verba.transport.rdma.verbs;

/** {@code struct ibv_mr}: pinned pages. The device goes on using them even if their address is unmapped. */
public interface MemoryRegion extends AutoCloseable {
    int localKey();

    int remoteKey();

    @Override
    void close();
}
