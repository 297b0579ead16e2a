package dev.verba.transport.rdma.verbs;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;

/**
 * Builds a list of work requests for one queue, and posts it in one call. Only {@link #reserve} allocates.
 *
 * <pre>
 * | bad_wr | request | its scatter entries | request | its scatter entries | ...
 * </pre>
 */
public final class RequestChain {
    private static final int FIRST = Long.BYTES;
    private static final int SGE_BYTES = (int) Structs.SGE.byteSize();
    private static final int ADDR = member(Structs.SGE, "addr");
    private static final int LENGTH = member(Structs.SGE, "length");
    private static final int LKEY = member(Structs.SGE, "lkey");

    // A send begins with the same four members as a receive.
    private static final int WR_ID = member(Structs.RECV_WR, "wr_id");
    private static final int NEXT = member(Structs.RECV_WR, "next");
    private static final int SG_LIST = member(Structs.RECV_WR, "sg_list");
    private static final int NUM_SGE = member(Structs.RECV_WR, "num_sge");

    private static final int OPCODE = member(Structs.SEND_WR, "opcode");
    private static final int SEND_FLAGS = member(Structs.SEND_WR, "send_flags");
    private static final int IMM_DATA = member(Structs.SEND_WR, "imm_data");
    private static final int REMOTE_ADDR = member(Structs.SEND_WR, "wr.rdma.remote_addr");
    private static final int RKEY = member(Structs.SEND_WR, "wr.rdma.rkey");
    private static final int ATOMIC_ADDR = member(Structs.ATOMIC_SEND_WR, "wr.atomic.remote_addr");
    private static final int COMPARE_ADD = member(Structs.ATOMIC_SEND_WR, "wr.atomic.compare_add");
    private static final int SWAP = member(Structs.ATOMIC_SEND_WR, "wr.atomic.swap");
    private static final int ATOMIC_RKEY = member(Structs.ATOMIC_SEND_WR, "wr.atomic.rkey");

    private final boolean sends;
    private final int requestBytes;
    private final MemorySegment function;
    private final long queuePair;
    private Mirror memory = new Mirror(FIRST);
    private long address;
    private int last;
    private int end;

    RequestChain(StructLayout request, long function, long queuePair) {
        sends = request.equals(Structs.SEND_WR);
        requestBytes = (int) request.byteSize();
        this.function = MemorySegment.ofAddress(function);
        this.queuePair = queuePair;
    }

    private static int member(StructLayout struct, String name) {
        return (int) CStruct.offset(struct, name);
    }

    /** Makes room, for good, for a list of this many requests with this many entries in all. */
    public void reserve(int requests, int entries) {
        long bytes = FIRST + (long) requests * requestBytes + (long) entries * SGE_BYTES;
        if (bytes > memory.bytes()) {
            memory = new Mirror(Math.toIntExact(Math.max(bytes, 2L * memory.bytes())));
            address = memory.address();
        }
    }

    /** Starts a new list. */
    public void clear() {
        last = 0;
        end = FIRST;
    }

    /** Appends a request. Exactly this many calls of {@link #addEntry} must follow, and for a send its operation. */
    public void addRequest(long id, int entries) {
        if (last != 0) {
            memory.putLong(last + NEXT, address + end);
        }
        last = end;
        end += requestBytes;
        memory.putLong(last + WR_ID, id);
        memory.putLong(last + SG_LIST, address + end);
        memory.putInt(last + NUM_SGE, entries);
    }

    public void addEntry(long start, int bytes, int localKey) {
        memory.putLong(end + ADDR, start);
        memory.putInt(end + LENGTH, bytes);
        memory.putInt(end + LKEY, localKey);
        end += SGE_BYTES;
    }

    /** Makes the last request a send, a write or a read. The immediate value goes out as it lies in memory. */
    public void setTransfer(int opcode, int flags, int immediate, long peerAddress, int rkey) {
        memory.putInt(last + OPCODE, opcode);
        memory.putInt(last + SEND_FLAGS, flags);
        memory.putInt(last + IMM_DATA, immediate);
        memory.putLong(last + REMOTE_ADDR, peerAddress);
        memory.putInt(last + RKEY, rkey);
    }

    /** Makes the last request an atomic operation. */
    public void setAtomic(int opcode, int flags, long peerAddress, int rkey, long compareOrAdd, long swap) {
        memory.putInt(last + OPCODE, opcode);
        memory.putInt(last + SEND_FLAGS, flags);
        memory.putLong(last + ATOMIC_ADDR, peerAddress);
        memory.putLong(last + COMPARE_ADD, compareOrAdd);
        memory.putLong(last + SWAP, swap);
        memory.putInt(last + ATOMIC_RKEY, rkey);
    }

    /** Posts the list, which is not empty. Returns 0 or an errno. */
    public int post() {
        memory.putLong(last + NEXT, 0);
        memory.putLong(0, 0);
        int errno = sends
                ? DataPath.call(function, queuePair, address + FIRST, address)
                : DataPath.callBriefly(function, queuePair, address + FIRST, address);
        if (errno != 0) {
            memory.refresh(FIRST);
        }
        return errno;
    }

    /** {@return after a failure, how many requests were posted before the one that was refused} */
    public int posted() {
        long refused = memory.getLong(0);
        int count = 0;
        for (long at = address + FIRST; at != 0 && at < refused; at = memory.getLong((int) (at - address) + NEXT)) {
            count++;
        }
        return count;
    }
}
