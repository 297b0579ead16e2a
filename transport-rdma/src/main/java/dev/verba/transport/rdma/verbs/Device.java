package dev.verba.transport.rdma.verbs;

import org.jspecify.annotations.Nullable;

/** An open device: {@code struct ibv_context}. Ports are numbered from 1. */
public interface Device extends AutoCloseable {
    /**
     * From {@code struct ibv_device_attr}.
     *
     * @param infinibandTransport true for InfiniBand and RoCE, whose queue pairs can be connected by hand
     * @param maxSharedReceives 0 if the device has no shared receive queues
     * @param readsServed how many RDMA reads a queue pair can answer at a time
     * @param readsStarted how many it can have outstanding
     */
    record Attributes(
            boolean infinibandTransport,
            int ports,
            int maxQueueDepth,
            int maxCompletions,
            int maxSharedReceives,
            int readsServed,
            int readsStarted) {}

    /** From {@code struct ibv_port_attr}. */
    record Port(
            int state,
            boolean ethernet,
            int lid,
            boolean needsGlobalRoute,
            int mtuBytes,
            long maxMessageBytes,
            int gidTableLength,
            int pkeyTableLength) {}

    /** An acknowledged {@code struct ibv_async_event}. The subject is a queue pair's number, a port's, or 0. */
    record Event(int type, int subject, String description) {}

    Attributes attributes() throws VerbsException;

    /** {@return {@code max_qp}, which all processes share} */
    default int maxQueuePairs() throws VerbsException {
        return Integer.MAX_VALUE;
    }

    Port port(int port) throws VerbsException;

    /** {@return an entry of the port's address table, or null for a hole} */
    @Nullable
    Gid gid(int port, int index);

    default PortSite site(int port) {
        return PortSite.UNKNOWN;
    }

    /** {@return how often peers have told the port that they had no receive posted} Only SoftRoCE counts that. */
    default long rnrNaks(int port) {
        return 0;
    }

    /** {@return the length of the subnet's prefix, for one of this device's RoCE addresses} */
    default int prefixBits(Gid gid) {
        return gid.isIpv4() ? 24 : 64;
    }

    /** {@return an entry of the port's partition table, in host byte order} */
    int pkey(int port, int index) throws VerbsException;

    ProtectionDomain allocateDomain() throws VerbsException;

    /** A queue that gets more than this many completions between polls is lost for good. */
    CompletionQueue createCompletionQueue(int entries) throws VerbsException;

    /** {@return the next asynchronous event, if one is waiting} It costs a system call. One thread at a time. */
    @Nullable
    Event pollEvent();

    @Override
    void close();
}
