package dev.verba.transport.rdma.verbs;

import java.lang.foreign.Arena;

/** A reliable {@code struct ibv_qp} that librdmacm connects. Its two chains may be used by two threads at once. */
public final class ManagedQueuePair implements AutoCloseable {
    /** {@code struct ibv_qp_cap}: outstanding requests, scatter entries in each, and bytes that a send may carry inline. */
    public record Limits(int sends, int receives, int sendEntries, int receiveEntries, int inlineBytes) {}

    private final SharedLibrary library;
    private final long id;
    private final StructView queuePair;
    private final Limits limits;
    private final RequestChain sends;
    private final RequestChain receives;

    ManagedQueuePair(SharedLibrary library, StructView id, Limits limits) {
        this.library = library;
        this.id = id.address();
        this.limits = limits;
        queuePair = new StructView(Structs.QP, id.get("qp"));
        StructView context = new StructView(Structs.CONTEXT, queuePair.get("context"));
        sends = new RequestChain(Structs.SEND_WR, context.get("ops.post_send"), queuePair.address());
        receives = new RequestChain(Structs.RECV_WR, context.get("ops.post_recv"), queuePair.address());
    }

    public int number() {
        return queuePair.getInt("qp_num");
    }

    public int handle() {
        return queuePair.getInt("handle");
    }

    public Limits limits() {
        return limits;
    }

    /** {@return one of the {@code IBV_QPS} constants, as the device has it now} */
    public int state() throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView attr = StructView.allocate(Structs.QP_ATTR, arena);
            StructView initial = StructView.allocate(Structs.QP_INIT_ATTR, arena);
            library.check("ibv_query_qp", queuePair.address(), attr.address(), Ibv.IBV_QP_STATE, initial.address());
            return attr.getInt("qp_state");
        }
    }

    public RequestChain sends() {
        return sends;
    }

    public RequestChain receives() {
        return receives;
    }

    /** This uses its id. */
    @Override
    public void close() {
        library.call("rdma_destroy_qp", id);
    }
}
