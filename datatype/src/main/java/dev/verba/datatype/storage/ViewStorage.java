package dev.verba.datatype.storage;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** A {@link StorageView}. Offsets count bytes as they would lie in native order. */
final class ViewStorage extends Storage {
    static final Storage INSTANCE = new ViewStorage();

    private static final ByteOrder FOREIGN =
            ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    private static final ValueLayout[] PACKED = {
        JAVA_BYTE, JAVA_SHORT_UNALIGNED, JAVA_INT_UNALIGNED, JAVA_LONG_UNALIGNED
    };
    private static final ValueLayout[] STORED = {
        JAVA_BYTE, PACKED[1].withOrder(FOREIGN), PACKED[2].withOrder(FOREIGN), PACKED[3].withOrder(FOREIGN)
    };

    @Override
    void pack(Object base, long offset, long packed, long bytes) {
        move((StorageView) base, offset, packed, bytes, true);
    }

    @Override
    void unpack(Object base, long offset, long packed, long bytes) {
        move((StorageView) base, offset, packed, bytes, false);
    }

    private static void move(StorageView view, long offset, long packed, long bytes, boolean packing) {
        MemorySegment memory = view.memory();
        int mask = view.swapBytes() - 1;
        int shift = Integer.bitCount(mask);
        long done = 0;
        while (done < bytes) {
            long at = offset + done;
            long elements = (at & mask) == 0 ? (bytes - done) >> shift : 0;
            if (elements > 0 && packing) {
                MemorySegment.copy(memory, STORED[shift], at, ALL, PACKED[shift], packed + done, elements);
            } else if (elements > 0) {
                MemorySegment.copy(ALL, PACKED[shift], packed + done, memory, STORED[shift], at, elements);
            } else if (packing) {
                MemorySegment.copy(memory, at ^ mask, ALL, packed + done, 1);
            } else {
                MemorySegment.copy(ALL, packed + done, memory, at ^ mask, 1);
            }
            done += Math.max(1, elements << shift);
        }
    }
}
