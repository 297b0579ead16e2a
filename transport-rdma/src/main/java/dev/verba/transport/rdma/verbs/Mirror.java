package dev.verba.transport.rdma.verbs;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Zeroed native memory with a copy on the heap. Until the optimising compiler has run, each native access costs ten times
 * an array's, so this makes few: it writes only what has changed, and reads in longs. Offsets are in bytes, and aligned.
 */
final class Mirror {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
    private static final int LOW = LITTLE_ENDIAN ? 0 : 1;
    private static final int HIGH = 1 - LOW;

    private final ByteBuffer memory;
    private final long address;
    private final int[] copy;

    Mirror(int bytes) {
        MemorySegment segment = Arena.ofAuto().allocate(bytes, Long.BYTES);
        memory = segment.asByteBuffer().order(ByteOrder.nativeOrder());
        address = segment.address();
        copy = new int[bytes / Integer.BYTES];
    }

    long address() {
        return address;
    }

    int bytes() {
        return memory.capacity();
    }

    /** Copies this many bytes from the start. It must follow whatever C has written there. */
    void refresh(int bytes) {
        for (int offset = 0; offset < bytes; offset += Long.BYTES) {
            long value = memory.getLong(offset);
            copy[(offset >> 2) + LOW] = (int) value;
            copy[(offset >> 2) + HIGH] = (int) (value >> 32);
        }
    }

    long getLong(int offset) {
        return Integer.toUnsignedLong(copy[(offset >> 2) + LOW]) | (long) copy[(offset >> 2) + HIGH] << 32;
    }

    int getInt(int offset) {
        return copy[offset >> 2];
    }

    short getShort(int offset) {
        return (short) (getInt(offset) >> (8 * ((LITTLE_ENDIAN ? offset : ~offset) & 2)));
    }

    byte getByte(int offset) {
        return (byte) (getInt(offset) >> (8 * ((LITTLE_ENDIAN ? offset : ~offset) & 3)));
    }

    void putLong(int offset, long value) {
        int index = offset >> 2;
        if (copy[index + LOW] != (int) value || copy[index + HIGH] != (int) (value >> 32)) {
            copy[index + LOW] = (int) value;
            copy[index + HIGH] = (int) (value >> 32);
            memory.putLong(offset, value);
        }
    }

    void putInt(int offset, int value) {
        if (copy[offset >> 2] != value) {
            copy[offset >> 2] = value;
            memory.putInt(offset, value);
        }
    }
}
