package dev.verba.datatype.storage;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Map;
import java.util.TreeMap;

/**
 * Remembers the addresses of the direct buffers that were sliced, since a slice does not tell how much lies before it.
 * Thread-safe.
 *
 * <p>There is one entry for a parent, however often it is sliced: a weak reference for each slice would cost a microsecond.
 * Nor does an entry refer to its parent, which may be a view that dies before its slices. It names the allocation by the
 * hash of its scope, and leaves when another allocation is seen at those addresses. So the table keeps nothing alive, and
 * grows only with the address space in use.
 */
public final class SliceParents {
    /** Disjoint, by start address. */
    private static final TreeMap<Long, Parent> PARENTS = new TreeMap<>();

    private record Parent(int allocation, long start, long end) {}

    private SliceParents() {}

    /** Notes that a fresh {@code slice} starts {@code offsetBytes} into its parent, and ends with it. */
    public static void record(Buffer slice, long offsetBytes) {
        if (offsetBytes > 0 && slice.isDirect()) {
            MemorySegment memory = MemorySegment.ofBuffer(slice);
            record(memory.scope().hashCode(), memory.address() - offsetBytes, memory.address() + memory.byteSize());
        }
    }

    static synchronized void record(int allocation, long start, long end) {
        for (Map.Entry<Long, Parent> entry = PARENTS.lowerEntry(end);
                entry != null && entry.getValue().end > start;
                entry = PARENTS.lowerEntry(end)) {
            Parent known = entry.getValue();
            if (known.allocation == allocation) {
                if (known.start <= start && end <= known.end) {
                    return;
                }
                start = Math.min(start, known.start);
                end = Math.max(end, known.end);
            }
            PARENTS.remove(known.start);
        }
        PARENTS.put(start, new Parent(allocation, start, end));
    }

    /** {@return how many bytes of a sliced parent lie before a direct buffer's memory} */
    static long bytesBefore(MemorySegment memory) {
        return bytesBefore(memory.scope().hashCode(), memory.address(), memory.byteSize() == 0);
    }

    static synchronized long bytesBefore(int allocation, long address, boolean empty) {
        // An empty slice lies at its parent's end, where the next parent may start.
        Map.Entry<Long, Parent> entry = empty ? PARENTS.lowerEntry(address) : PARENTS.floorEntry(address);
        if (entry == null || entry.getValue().allocation != allocation) {
            return 0;
        }
        Parent parent = entry.getValue();
        return address < parent.end || (empty && address == parent.end) ? address - parent.start : 0;
    }

    static synchronized int entries() {
        return PARENTS.size();
    }
}
