package dev.verba.transport.rdma.verbs;

import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

final class NativeDomain implements ProtectionDomain {
    private final SharedLibrary library;
    private final StructView context;
    private final long domain;
    private final boolean takesOptionalFlags;

    NativeDomain(SharedLibrary library, StructView context) throws VerbsException {
        this.library = library;
        this.context = context;
        takesOptionalFlags = library.has("ibv_reg_mr_iova2");
        domain = library.create("ibv_alloc_pd", context.address());
    }

    long address() {
        return domain;
    }

    @Override
    public MemoryRegion register(long address, long bytes, int access) throws VerbsException {
        // Only the newer call takes optional flags, and drops them where the kernel knows none.
        int required = access & ~Ibv.IBV_ACCESS_RELAXED_ORDERING;
        StructView region = new StructView(
                Structs.MR,
                access != required && takesOptionalFlags
                        ? library.create("ibv_reg_mr_iova2", domain, address, bytes, address, access)
                        : library.create("ibv_reg_mr", domain, address, bytes, required));
        return new Region(library, region.address(), region.getInt("lkey"), region.getInt("rkey"));
    }

    @Override
    public SharedReceiveQueue createSharedReceiveQueue(int depth) throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView attr = StructView.allocate(Structs.SRQ_INIT_ATTR, arena)
                    .set("attr.max_wr", depth)
                    .set("attr.max_sge", 1);
            long queue = library.create("ibv_create_srq", domain, attr.address());
            return new Shared(library, queue, new ReceivePoster(context.get("ops.post_srq_recv"), queue));
        }
    }

    @Override
    public QueuePair createQueuePair(
            CompletionQueue completions,
            @Nullable SharedReceiveQueue shared,
            int sendDepth,
            int receiveDepth,
            int inlineBytes)
            throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            long completionQueue = ((NativeCompletionQueue) completions).address();
            StructView attr = StructView.allocate(Structs.QP_INIT_ATTR, arena)
                    .set("send_cq", completionQueue)
                    .set("recv_cq", completionQueue)
                    .set("srq", shared == null ? 0 : ((Shared) shared).queue())
                    .set("cap.max_send_wr", sendDepth)
                    .set("cap.max_recv_wr", receiveDepth)
                    .set("cap.max_send_sge", 1)
                    .set("cap.max_recv_sge", shared == null ? 1 : 0)
                    .set("cap.max_inline_data", inlineBytes)
                    .set("qp_type", Ibv.IBV_QPT_RC);
            long queuePair = library.create("ibv_create_qp", domain, attr.address());
            return new NativeQueuePair(library, context, queuePair, attr.getInt("cap.max_inline_data"));
        }
    }

    @Override
    public void close() {
        library.call("ibv_dealloc_pd", domain);
    }

    record Region(SharedLibrary library, long region, int localKey, int remoteKey) implements MemoryRegion {
        @Override
        public void close() {
            library.call("ibv_dereg_mr", region);
        }
    }

    private record Shared(SharedLibrary library, long queue, ReceivePoster poster) implements SharedReceiveQueue {
        @Override
        public int postReceive(long id, long address, int bytes, int localKey) {
            return poster.postReceive(id, address, bytes, localKey);
        }

        @Override
        public int postReceives(long[] ids, long[] addresses, int bytes, int[] localKeys) {
            return poster.postReceives(ids, addresses, bytes, localKeys);
        }

        @Override
        public void close() {
            library.call("ibv_destroy_srq", queue);
        }
    }
}
