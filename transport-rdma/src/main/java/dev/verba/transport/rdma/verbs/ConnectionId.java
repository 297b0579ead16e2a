package dev.verba.transport.rdma.verbs;

import dev.verba.engine.os.Errno;
import java.lang.foreign.Arena;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * {@code struct rdma_cm_id}: to RDMA what a socket is to TCP. Resolving, connecting and accepting end with an event on its
 * channel. Two objects for the same struct are equal.
 */
public final class ConnectionId implements AutoCloseable {
    /**
     * From {@code struct rdma_conn_param}. A connection always allows as many reads at a time as both devices do.
     *
     * @param retries after a time-out, 0 to 7
     * @param receiverNotReadyRetries 0 to 7, where 7 is for ever; they apply to the peer's sends
     */
    public record Terms(int retries, int receiverNotReadyRetries, long privateData, int privateBytes) {}

    private final SharedLibrary library;
    private final StructView id;

    ConnectionId(SharedLibrary library, long address) {
        this.library = library;
        id = new StructView(CmStructs.ID, address);
    }

    public void bind(InetSocketAddress local) throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            library.check("rdma_bind_addr", id.address(), SocketAddresses.toC(local, arena));
        }
    }

    public void listen(int backlog) throws VerbsException {
        library.check("rdma_listen", id.address(), backlog);
    }

    public void resolveAddress(InetSocketAddress peer, int timeoutMillis) throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            library.check("rdma_resolve_addr", id.address(), 0, SocketAddresses.toC(peer, arena), timeoutMillis);
        }
    }

    public void resolveRoute(int timeoutMillis) throws VerbsException {
        callOnDevice("rdma_resolve_route", timeoutMillis);
    }

    public void connect(Terms terms) throws VerbsException {
        offer("rdma_connect", terms);
    }

    public void accept(Terms terms) throws VerbsException {
        offer("rdma_accept", terms);
    }

    private void offer(String function, Terms terms) throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView param = StructView.allocate(CmStructs.CONN_PARAM, arena)
                    .set("private_data", terms.privateData())
                    .set("private_data_len", terms.privateBytes())
                    .set("responder_resources", Cma.RDMA_MAX_RESP_RES)
                    .set("initiator_depth", Cma.RDMA_MAX_INIT_DEPTH)
                    .set("retry_count", terms.retries())
                    .set("rnr_retry_count", terms.receiverNotReadyRetries());
            callOnDevice(function, param.address());
        }
    }

    public void disconnect() throws VerbsException {
        callOnDevice("rdma_disconnect", 0);
    }

    /** These functions follow the id's pointer to its device without looking whether it has one. */
    private void callOnDevice(String function, long argument) throws VerbsException {
        if (device() == null) {
            throw new VerbsException(function, Errno.ENODEV, "the id's address has not been resolved");
        }
        library.check(function, id.address(), argument);
    }

    /** Creates the id's one reliable queue pair. The id has a device, to which the other arguments belong. */
    public ManagedQueuePair createQueuePair(
            ProtectionDomain domain,
            ManagedCompletionQueue sendCompletions,
            ManagedCompletionQueue receiveCompletions,
            ManagedQueuePair.Limits wanted,
            boolean signalAll)
            throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView attr = StructView.allocate(Structs.QP_INIT_ATTR, arena)
                    .set("send_cq", sendCompletions.address())
                    .set("recv_cq", receiveCompletions.address())
                    .set("cap.max_send_wr", wanted.sends())
                    .set("cap.max_recv_wr", wanted.receives())
                    .set("cap.max_send_sge", wanted.sendEntries())
                    .set("cap.max_recv_sge", wanted.receiveEntries())
                    .set("cap.max_inline_data", wanted.inlineBytes())
                    .set("qp_type", Ibv.IBV_QPT_RC)
                    .set("sq_sig_all", signalAll ? 1 : 0);
            library.check("rdma_create_qp", id.address(), ((NativeDomain) domain).address(), attr.address());
            ManagedQueuePair.Limits granted = new ManagedQueuePair.Limits(
                    attr.getInt("cap.max_send_wr"),
                    attr.getInt("cap.max_recv_wr"),
                    attr.getInt("cap.max_send_sge"),
                    attr.getInt("cap.max_recv_sge"),
                    attr.getInt("cap.max_inline_data"));
            return new ManagedQueuePair(library, id, granted);
        }
    }

    /** {@return the device that its address belongs to, once that is known} */
    public @Nullable ManagedDevice device() {
        long context = id.get("verbs");
        return context == 0 ? null : new ManagedDevice(library, context);
    }

    /** {@return the device's port, or 0 while there is no device} */
    public int port() {
        return id.getInt("port_num");
    }

    public int portSpace() {
        return id.getInt("ps");
    }

    public InetSocketAddress localAddress() {
        return SocketAddresses.fromC(id.addressOf("route.addr.src_storage"));
    }

    public InetSocketAddress peerAddress() {
        return SocketAddresses.fromC(id.addressOf("route.addr.dst_storage"));
    }

    @Override
    public void close() {
        library.call("rdma_destroy_id", id.address());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ConnectionId that && id.address() == that.id.address();
    }

    @Override
    public int hashCode() {
        return Long.hashCode(id.address());
    }
}
