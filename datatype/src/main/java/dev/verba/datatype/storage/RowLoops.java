package dev.verba.datatype.storage;

import java.lang.reflect.Array;

/**
 * Copies the same bytes of {@code count} rows of a plane, from the index {@code row} on and {@code step} apart. A loop
 * returns false at a row that is null or has another length. These loops suit any row; a subclass for each kind of element
 * has quicker ones.
 */
class RowLoops {
    private static final RowLoops BOOLEANS = new RowLoops(StorageKind.BOOLEAN);

    private final Storage storage;

    RowLoops(int kind) {
        storage = StorageKind.storage(kind);
    }

    static RowLoops of(int kind) {
        return switch (kind) {
            case StorageKind.DOUBLE -> DoubleRowLoops.INSTANCE;
            case StorageKind.FLOAT -> FloatRowLoops.INSTANCE;
            case StorageKind.INT -> IntRowLoops.INSTANCE;
            case StorageKind.LONG -> LongRowLoops.INSTANCE;
            case StorageKind.SHORT -> ShortRowLoops.INSTANCE;
            case StorageKind.CHAR -> CharRowLoops.INSTANCE;
            case StorageKind.BYTE -> ByteRowLoops.INSTANCE;
            default -> BOOLEANS;
        };
    }

    boolean move(
            boolean packing,
            Object[] plane,
            int row,
            int step,
            int rowLength,
            long offset,
            long packed,
            long packedStride,
            long bytes,
            int count) {
        for (int i = 0; i < count; i++, row += step, packed += packedStride) {
            Object array = plane[row];
            if (array == null || Array.getLength(array) != rowLength) {
                return false;
            } else if (packing) {
                storage.pack(array, offset, packed, bytes);
            } else {
                storage.unpack(array, offset, packed, bytes);
            }
        }
        return true;
    }
}
