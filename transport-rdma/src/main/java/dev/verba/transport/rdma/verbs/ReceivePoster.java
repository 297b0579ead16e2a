package dev.verba.transport.rdma.verbs;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.MemorySegment;

/** Posts receives to a queue pair or a shared queue, which differ only in the function to call. */
final class ReceivePoster implements ReceiveQueue {
    private static final long WR_ID = CStruct.offset(Structs.RECV_WR, "wr_id");

    private final WorkRequest request = new WorkRequest(Structs.RECV_WR);
    private final MemorySegment function;
    private final long queue;
    private final RequestChain chain;

    ReceivePoster(long function, long queue) {
        this.function = MemorySegment.ofAddress(function);
        this.queue = queue;
        chain = new RequestChain(Structs.RECV_WR, function, queue);
    }

    @Override
    public int postReceive(long id, long address, int bytes, int localKey) {
        NativeMemory.putLong(request.address() + WR_ID, id);
        request.setRange(address, bytes, localKey);
        return DataPath.callBriefly(function, queue, request.address(), request.refused());
    }

    @Override
    public int postReceives(long[] ids, long[] addresses, int bytes, int[] localKeys) {
        chain.reserve(ids.length, ids.length);
        chain.clear();
        for (int i = 0; i < ids.length; i++) {
            chain.addRequest(ids[i], 1);
            chain.addEntry(addresses[i], bytes, localKeys[i]);
        }
        return chain.post();
    }
}
