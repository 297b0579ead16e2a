package dev.verba.transport.rdma.verbs;

import static dev.verba.transport.rdma.verbs.CStruct.offset;

import java.lang.foreign.MemorySegment;

/** {@code struct ibv_cq} with notification. Every member of the last poll's completions can be read, by index. */
public final class ManagedCompletionQueue implements AutoCloseable {
    /** The most completions that one poll gives. */
    public static final int BATCH = 64;

    private static final int WC_BYTES = (int) Structs.WC.byteSize();
    private static final int WR_ID = member("wr_id");
    private static final int STATUS = member("status");
    private static final int OPCODE = member("opcode");
    private static final int VENDOR_ERR = member("vendor_err");
    private static final int BYTE_LEN = member("byte_len");
    private static final int IMM_DATA = member("imm_data");
    private static final int QP_NUM = member("qp_num");
    private static final int SRC_QP = member("src_qp");
    private static final int WC_FLAGS = member("wc_flags");
    private static final int PKEY_INDEX = member("pkey_index");
    private static final int SLID = member("slid");
    private static final int SL = member("sl");
    private static final int DLID_PATH_BITS = member("dlid_path_bits");

    private final SharedLibrary library;
    private final long queue;
    private final MemorySegment pollCq;
    private final MemorySegment requestNotify;
    private final Mirror batch = new Mirror(BATCH * WC_BYTES);

    ManagedCompletionQueue(SharedLibrary library, StructView context, long queue) {
        this.library = library;
        this.queue = queue;
        pollCq = MemorySegment.ofAddress(context.get("ops.poll_cq"));
        requestNotify = MemorySegment.ofAddress(context.get("ops.req_notify_cq"));
    }

    private static int member(String name) {
        return (int) offset(Structs.WC, name);
    }

    long address() {
        return queue;
    }

    public int handle() {
        return new StructView(Structs.CQ, queue).getInt("handle");
    }

    /** {@return how many completions it holds, which may be more than were asked for} */
    public int capacity() {
        return new StructView(Structs.CQ, queue).getInt("cqe");
    }

    /** Asks for one event on the channel, at the next completion. Returns 0 or an errno. */
    public int requestNotification(boolean solicitedOnly) {
        return DataPath.call(requestNotify, queue, solicitedOnly ? 1 : 0, 0);
    }

    /** {@return how many completions it took, up to the limit and to {@link #BATCH}, or less than 0 on failure} */
    public int poll(int limit) {
        int count = DataPath.callBriefly(pollCq, queue, Math.min(limit, BATCH), batch.address());
        batch.refresh(Math.max(count, 0) * WC_BYTES);
        return count;
    }

    public long id(int index) {
        return batch.getLong(index * WC_BYTES + WR_ID);
    }

    public int status(int index) {
        return batch.getInt(index * WC_BYTES + STATUS);
    }

    public int opcode(int index) {
        return batch.getInt(index * WC_BYTES + OPCODE);
    }

    public int vendorError(int index) {
        return batch.getInt(index * WC_BYTES + VENDOR_ERR);
    }

    public int bytes(int index) {
        return batch.getInt(index * WC_BYTES + BYTE_LEN);
    }

    /** {@return the four bytes as they were sent, not swapped} */
    public int immediate(int index) {
        return batch.getInt(index * WC_BYTES + IMM_DATA);
    }

    public int queuePairNumber(int index) {
        return batch.getInt(index * WC_BYTES + QP_NUM);
    }

    public int sourceQueuePair(int index) {
        return batch.getInt(index * WC_BYTES + SRC_QP);
    }

    public int flags(int index) {
        return batch.getInt(index * WC_BYTES + WC_FLAGS);
    }

    public short pkeyIndex(int index) {
        return batch.getShort(index * WC_BYTES + PKEY_INDEX);
    }

    public short sourceLid(int index) {
        return batch.getShort(index * WC_BYTES + SLID);
    }

    public byte serviceLevel(int index) {
        return batch.getByte(index * WC_BYTES + SL);
    }

    public byte pathBits(int index) {
        return batch.getByte(index * WC_BYTES + DLID_PATH_BITS);
    }

    @Override
    public void close() {
        library.call("ibv_destroy_cq", queue);
    }
}
