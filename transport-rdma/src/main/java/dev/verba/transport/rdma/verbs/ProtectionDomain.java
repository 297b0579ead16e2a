package dev.verba.transport.rdma.verbs;

import org.jspecify.annotations.Nullable;

/** {@code struct ibv_pd}: the memory and the queues that may be used together. */
public interface ProtectionDomain extends AutoCloseable {
    /** Pins a range. The access is a sum of {@code IBV_ACCESS_} flags; the device may always read it for sending. */
    MemoryRegion register(long address, long bytes, int access) throws VerbsException;

    SharedReceiveQueue createSharedReceiveQueue(int depth) throws VerbsException;

    /**
     * Makes a reliable-connected queue pair whose requests have one scatter entry.
     *
     * @param receiveDepth 0 with a shared receive queue
     * @param inlineBytes fails if this is more than the device can do, which cannot be asked beforehand
     */
    QueuePair createQueuePair(
            CompletionQueue completions,
            @Nullable SharedReceiveQueue shared,
            int sendDepth,
            int receiveDepth,
            int inlineBytes)
            throws VerbsException;

    @Override
    void close();
}
