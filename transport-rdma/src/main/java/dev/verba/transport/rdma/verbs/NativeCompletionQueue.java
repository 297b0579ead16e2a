package dev.verba.transport.rdma.verbs;

import static dev.verba.transport.rdma.verbs.CStruct.offset;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

final class NativeCompletionQueue implements CompletionQueue {
    private static final long WC_BYTES = Structs.WC.byteSize();
    private static final long WR_ID = offset(Structs.WC, "wr_id");
    private static final long STATUS = offset(Structs.WC, "status");
    private static final long VENDOR_ERR = offset(Structs.WC, "vendor_err");
    private static final long BYTE_LEN = offset(Structs.WC, "byte_len");
    private static final long QP_NUM = offset(Structs.WC, "qp_num");

    private final SharedLibrary library;
    private final long queue;
    private final MemorySegment pollCq;
    private final MemorySegment batch = Arena.ofAuto().allocate(Structs.WC, BATCH);

    NativeCompletionQueue(SharedLibrary library, StructView context, int entries) throws VerbsException {
        this.library = library;
        pollCq = MemorySegment.ofAddress(context.get("ops.poll_cq"));
        queue = library.create("ibv_create_cq", context.address(), entries, 0, 0, 0);
    }

    long address() {
        return queue;
    }

    @Override
    public int poll() {
        return DataPath.callBriefly(pollCq, queue, BATCH, batch.address());
    }

    @Override
    public long id(int index) {
        return NativeMemory.getLong(completion(index) + WR_ID);
    }

    @Override
    public int status(int index) {
        return NativeMemory.getInt(completion(index) + STATUS);
    }

    @Override
    public int queuePairNumber(int index) {
        return NativeMemory.getInt(completion(index) + QP_NUM);
    }

    @Override
    public int receivedBytes(int index) {
        return NativeMemory.getInt(completion(index) + BYTE_LEN);
    }

    @Override
    public String describeStatus(int index) {
        return library.text("ibv_wc_status_str", status(index)) + ", vendor code 0x"
                + Integer.toHexString(NativeMemory.getInt(completion(index) + VENDOR_ERR));
    }

    private long completion(int index) {
        return batch.address() + index * WC_BYTES;
    }

    @Override
    public void close() {
        library.call("ibv_destroy_cq", queue);
    }
}
