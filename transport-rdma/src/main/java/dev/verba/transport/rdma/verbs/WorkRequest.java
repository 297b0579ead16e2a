package dev.verba.transport.rdma.verbs;

import static dev.verba.transport.rdma.verbs.CStruct.offset;

import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/** The memory of one reusable work request: the request, its one scatter entry, and {@code bad_wr}. */
final class WorkRequest {
    private static final long ADDR = offset(Structs.SGE, "addr");
    private static final long LENGTH = offset(Structs.SGE, "length");
    private static final long LKEY = offset(Structs.SGE, "lkey");

    /** Keeps the memory alive for as long as the queue that owns this request. */
    private final MemorySegment memory;

    private final long entry;

    WorkRequest(StructLayout layout) {
        memory = Arena.ofAuto().allocate(layout.byteSize() + Structs.SGE.byteSize() + Long.BYTES, Long.BYTES);
        entry = memory.address() + layout.byteSize();
        new StructView(layout, memory.address()).set("sg_list", entry).set("num_sge", 1);
    }

    long address() {
        return memory.address();
    }

    /** {@return where the library may store a pointer to the request that it refused} Null is not allowed. */
    long refused() {
        return entry + Structs.SGE.byteSize();
    }

    void setRange(long address, int bytes, int localKey) {
        NativeMemory.putLong(entry + ADDR, address);
        NativeMemory.putInt(entry + LENGTH, bytes);
        NativeMemory.putInt(entry + LKEY, localKey);
    }
}
