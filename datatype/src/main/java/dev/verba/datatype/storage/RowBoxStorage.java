package dev.verba.datatype.storage;

/** A {@link RowBox}. It cuts each copy into planes, and {@link RowLoops} go through a plane's rows. */
final class RowBoxStorage extends Storage {
    static final Storage INSTANCE = new RowBoxStorage();

    @Override
    void pack(Object base, long offset, long packed, long bytes) {
        move((RowBox) base, true, offset, packed, bytes);
    }

    @Override
    void unpack(Object base, long offset, long packed, long bytes) {
        move((RowBox) base, false, offset, packed, bytes);
    }

    @Override
    void packBlocks(Object base, long offset, long stride, long packed, long packedStride, long blockBytes, int count) {
        if (!tryMoveColumns((RowBox) base, true, offset, stride, packed, packedStride, blockBytes, count)) {
            super.packBlocks(base, offset, stride, packed, packedStride, blockBytes, count);
        }
    }

    @Override
    void unpackBlocks(
            Object base, long offset, long stride, long packed, long packedStride, long blockBytes, int count) {
        if (!tryMoveColumns((RowBox) base, false, offset, stride, packed, packedStride, blockBytes, count)) {
            super.unpackBlocks(base, offset, stride, packed, packedStride, blockBytes, count);
        }
    }

    private static void move(RowBox box, boolean packing, long offset, long packed, long bytes) {
        long rowBytes = box.rowBytes;
        long row = offset / rowBytes;
        long column = offset - row * rowBytes;
        while (bytes > 0) {
            long length = Math.min(bytes, rowBytes - column);
            long rows = length == rowBytes ? bytes / rowBytes : 1;
            moveRows(box, packing, row, 1, column, packed, length, length, rows);
            row += rows;
            column = 0;
            packed += rows * length;
            bytes -= rows * length;
        }
    }

    /** Moves blocks that lie at one place in their rows. Returns false, having done nothing, for any others. */
    private static boolean tryMoveColumns(
            RowBox box,
            boolean packing,
            long offset,
            long stride,
            long packed,
            long packedStride,
            long blockBytes,
            int count) {
        long row = offset / box.rowBytes;
        long column = offset - row * box.rowBytes;
        long step = stride / box.rowBytes;
        if (step <= 0 || step * box.rowBytes != stride || column + blockBytes > box.rowBytes) {
            return false;
        }
        moveRows(box, packing, row, step, column, packed, packedStride, blockBytes, count);
        return true;
    }

    /** Moves so many bytes from a column of the box, in {@code count} rows that are {@code step} rows apart. */
    private static void moveRows(
            RowBox box,
            boolean packing,
            long firstRow,
            long step,
            long column,
            long packed,
            long packedStride,
            long bytes,
            long count) {
        int last = box.sizes.length - 1;
        int planeRows = box.sizes[last - 1];
        int rowLength = box.shape[last];
        long offset = ((long) box.starts[last] << StorageKind.shift(box.kind)) + column;
        RowLoops loops = RowLoops.of(box.kind);
        long plane = 0;
        long row = firstRow;
        while (count > 0) {
            if (row >= planeRows) {
                long passed = row < 2L * planeRows ? 1 : row / planeRows;
                plane += passed;
                row -= passed * planeRows;
            }
            long left = planeRows - row;
            int rows = (int) Math.min(count, step == 1 ? left : step >= left ? 1 : Math.ceilDiv(left, step));
            Object[] array = box.plane(plane);
            int index = box.starts[last - 1] + (int) row;
            if (!loops.move(packing, array, index, (int) step, rowLength, offset, packed, packedStride, bytes, rows)) {
                throw box.changed();
            }
            row += rows * step;
            packed += rows * packedStride;
            count -= rows;
        }
    }
}
