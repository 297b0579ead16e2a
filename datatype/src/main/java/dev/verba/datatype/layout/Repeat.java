package dev.verba.datatype.layout;

import dev.verba.datatype.storage.BufferRegion;
import dev.verba.datatype.storage.StorageKind;

/** Copies of one item at a fixed stride. */
final class Repeat extends Layout {
    /** An item up to this size has so few blocks that the loop over the copies is better made the inner one. */
    private static final long SMALL_ITEM_BYTES = 128;
    /** Copies taken together in that case: few enough to stay in the first-level cache between the passes. */
    private static final int BATCH = 64;

    final long count;
    final long stride;
    final Layout item;

    Repeat(long count, long stride, Layout item) {
        super(count * item.size, item.isAscending() && stride >= item.reach());
        this.count = count;
        this.stride = stride;
        this.item = item;
    }

    /** {@return whether a copy at this offset would carry on the same stride} */
    boolean continuesAt(long offset) {
        return offset - stride == (count - 1) * stride;
    }

    @Override
    public long offsetOf(long position) {
        return position / item.size * stride + item.offsetOf(position % item.size);
    }

    @Override
    public long runFrom(long position) {
        return item.runFrom(position % item.size);
    }

    @Override
    public void move(BufferRegion memory, boolean packing, long offset, long from, long packed, long bytes) {
        long itemBytes = item.size;
        offset += from / itemBytes * stride;
        long inside = from % itemBytes;
        if (inside != 0) {
            long head = Math.min(bytes, itemBytes - inside);
            item.move(memory, packing, offset, inside, packed, head);
            offset += stride;
            packed += head;
            bytes -= head;
        }
        long whole = bytes / itemBytes;
        long most = item.isRun() ? Integer.MAX_VALUE : isBatched(memory) ? BATCH : 1;
        while (whole > 0) {
            int copies = (int) Math.min(whole, most);
            if (copies == 1) {
                item.move(memory, packing, offset, 0, packed, itemBytes);
            } else {
                item.moveAcross(memory, packing, offset, stride, packed, itemBytes, copies);
            }
            offset += copies * stride;
            packed += copies * itemBytes;
            bytes -= copies * itemBytes;
            whole -= copies;
        }
        if (bytes > 0) {
            item.move(memory, packing, offset, 0, packed, bytes);
        }
    }

    /** In a nested array, a column of an item is quicker than a pass across planes. */
    private boolean isBatched(BufferRegion memory) {
        return item.size <= SMALL_ITEM_BYTES && memory.kind() != StorageKind.ROWS;
    }

    @Override
    void moveAcross(
            BufferRegion memory,
            boolean packing,
            long offset,
            long outerStride,
            long packed,
            long packedStride,
            int copies) {
        for (long i = 0; i < count; i++) {
            item.moveAcross(
                    memory, packing, offset + i * stride, outerStride, packed + i * item.size, packedStride, copies);
        }
    }

    @Override
    public String toString() {
        return count + " x (" + item + ") every " + stride;
    }
}
