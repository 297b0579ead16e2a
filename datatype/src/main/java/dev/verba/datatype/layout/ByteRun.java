package dev.verba.datatype.layout;

import dev.verba.datatype.storage.BufferRegion;

/** Contiguous bytes. */
final class ByteRun extends Layout {
    ByteRun(long bytes) {
        super(bytes, true);
    }

    @Override
    public long offsetOf(long position) {
        return position;
    }

    @Override
    public long runFrom(long position) {
        return size - position;
    }

    @Override
    public void move(BufferRegion memory, boolean packing, long offset, long from, long packed, long bytes) {
        memory.move(packing, offset + from, packed, bytes);
    }

    @Override
    void moveAcross(
            BufferRegion memory, boolean packing, long offset, long stride, long packed, long packedStride, int count) {
        memory.moveBlocks(packing, offset, stride, packed, packedStride, size, count);
    }

    @Override
    public String toString() {
        return Long.toString(size);
    }
}
