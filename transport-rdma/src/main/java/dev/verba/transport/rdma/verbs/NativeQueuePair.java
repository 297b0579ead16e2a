package dev.verba.transport.rdma.verbs;

import static dev.verba.transport.rdma.verbs.CStruct.offset;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.transport.rdma.verbs.QueuePairChange.GlobalRoute;
import dev.verba.transport.rdma.verbs.QueuePairChange.Initialize;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToReceive;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToSend;
import dev.verba.transport.rdma.verbs.QueuePairChange.Route;
import dev.verba.transport.rdma.verbs.QueuePairChange.Stop;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

final class NativeQueuePair implements QueuePair {
    private static final long WR_ID = offset(Structs.SEND_WR, "wr_id");
    private static final long NUM_SGE = offset(Structs.SEND_WR, "num_sge");
    private static final long OPCODE = offset(Structs.SEND_WR, "opcode");
    private static final long SEND_FLAGS = offset(Structs.SEND_WR, "send_flags");
    private static final long REMOTE_ADDR = offset(Structs.SEND_WR, "wr.rdma.remote_addr");
    private static final long RKEY = offset(Structs.SEND_WR, "wr.rdma.rkey");

    private final SharedLibrary library;
    private final long queuePair;
    private final int number;
    private final int inlineBytes;
    private final MemorySegment postSend;
    private final WorkRequest request = new WorkRequest(Structs.SEND_WR);
    private final ReceivePoster receives;

    NativeQueuePair(SharedLibrary library, StructView context, long queuePair, int inlineBytes) {
        this.library = library;
        this.queuePair = queuePair;
        this.inlineBytes = inlineBytes;
        number = new StructView(Structs.QP, queuePair).getInt("qp_num");
        postSend = MemorySegment.ofAddress(context.get("ops.post_send"));
        receives = new ReceivePoster(context.get("ops.post_recv"), queuePair);
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public int inlineBytes() {
        return inlineBytes;
    }

    @Override
    public void modify(QueuePairChange change) throws VerbsException {
        try (Arena arena = Arena.ofConfined()) {
            StructView attr = StructView.allocate(Structs.QP_ATTR, arena).set("qp_state", change.state());
            switch (change) {
                case Initialize to ->
                    attr.set("port_num", to.port())
                            .set("pkey_index", to.pkeyIndex())
                            .set("qp_access_flags", to.access());
                case ReadyToReceive to -> {
                    attr.set("path_mtu", Ibv.IBV_MTU_256 + Integer.numberOfTrailingZeros(to.mtuBytes() / 256))
                            .set("dest_qp_num", to.peerNumber())
                            .set("rq_psn", to.peerSequence())
                            .set("max_dest_rd_atomic", to.readsServed())
                            .set("min_rnr_timer", to.rnrTimer());
                    setRoute(new StructView(Structs.AH_ATTR, attr.addressOf("ah_attr")), to.route());
                }
                case ReadyToSend to ->
                    attr.set("sq_psn", to.sequence())
                            .set("max_rd_atomic", to.readsStarted())
                            .set("timeout", to.timeout())
                            .set("retry_cnt", to.retries())
                            .set("rnr_retry", to.rnrRetries());
                case Stop _ -> {}
            }
            library.check("ibv_modify_qp", queuePair, attr.address(), change.mask());
        }
    }

    private static void setRoute(StructView attr, Route route) {
        attr.set("port_num", route.port()).set("dlid", route.peerLid()).set("sl", route.serviceLevel());
        GlobalRoute global = route.global();
        if (global != null) {
            attr.set("is_global", 1)
                    .set("grh.sgid_index", global.gidIndex())
                    .set("grh.hop_limit", global.hopLimit())
                    .set("grh.traffic_class", global.trafficClass());
            long at = attr.addressOf("grh.dgid");
            for (byte part : global.peerGid().bytes()) {
                NativeMemory.putByte(at++, part);
            }
        }
    }

    @Override
    public int postSend(
            long id, int opcode, int flags, long address, int bytes, int localKey, long peerAddress, int rkey) {
        long at = request.address();
        NativeMemory.putLong(at + WR_ID, id);
        NativeMemory.putInt(at + NUM_SGE, bytes == 0 ? 0 : 1); // To some cards an entry of length 0 means 2 GiB.
        NativeMemory.putInt(at + OPCODE, opcode);
        NativeMemory.putInt(at + SEND_FLAGS, flags);
        NativeMemory.putLong(at + REMOTE_ADDR, peerAddress);
        NativeMemory.putInt(at + RKEY, rkey);
        request.setRange(address, bytes, localKey);
        return DataPath.call(postSend, queuePair, at, request.refused());
    }

    @Override
    public int postReceive(long id, long address, int bytes, int localKey) {
        return receives.postReceive(id, address, bytes, localKey);
    }

    @Override
    public int postReceives(long[] ids, long[] addresses, int bytes, int[] localKeys) {
        return receives.postReceives(ids, addresses, bytes, localKeys);
    }

    @Override
    public void close() {
        library.call("ibv_destroy_qp", queuePair);
    }
}
