package dev.verba.mpj;

import dev.verba.datatype.Cursor;
import org.jspecify.annotations.Nullable;

/** Pack and Unpack. Primitives are packed as their bytes, and objects as a length and their serialised form. */
final class Packing {
    /** What MPJ Express adds to each part, and pads it to. Programs size their buffers by it. */
    private static final int HEADER_BYTES = 8;

    private Packing() {}

    /** {@return at least the bytes that so many items take} What objects take cannot be known. */
    static long size(int count, Datatype type) {
        if (count < 0) {
            throw Errors.of(mpi.MPI.ERR_COUNT, "The count is " + count + ". Use 0 or more.");
        }
        long bytes = Items.areObjects(Errors.given(type, "datatype")) ? 0 : count * type.layout.size();
        return HEADER_BYTES + Math.ceilDiv(bytes, HEADER_BYTES) * HEADER_BYTES;
    }

    static int size(int count, Object[] objects) {
        return Math.toIntExact(Integer.BYTES
                + Parcels.bytesOf(Items.objects(objects, 0, count, MPI.OBJECT)).length());
    }

    /** Packs into a {@code byte[]} or an {@link mpjbuf.Buffer}. {@return the position after the items} */
    static int pack(@Nullable Object in, int offset, int count, Datatype type, Object out, int position) {
        if (Items.areObjects(type)) {
            Cursor objects = Parcels.bytesOf(Items.objects(in, offset, count, type));
            int[] length = {Math.toIntExact(objects.length())};
            return put(objects, out, put(Items.flat(length, 0, 1, Base.INT), out, position));
        }
        Items.check(in, offset, count, type);
        return put(Items.cursor(in, offset, count, type), out, position);
    }

    private static int put(Cursor items, Object out, int position) {
        long bytes = items.length();
        if (out instanceof mpjbuf.Buffer buffer && position >= 0 && position <= buffer.getSize()) {
            var _ = buffer.resize(Math.toIntExact(position + bytes));
        }
        Items.flat(bytesAt(out, position, bytes), position, bytes, Base.BYTE).copyFrom(items, bytes);
        return (int) (position + bytes);
    }

    /** Unpacks from a {@code byte[]} or an {@link mpjbuf.Buffer}. {@return the position after the items} */
    static int unpack(Object in, int position, @Nullable Object out, int offset, int count, Datatype type) {
        Items.check(out, offset, count, type);
        if (Items.areObjects(type)) {
            int[] length = new int[1];
            int from = unpack(in, position, length, 0, 1, MPI.INT);
            Cursor objects = Items.flat(bytesAt(in, from, length[0]), from, length[0], Base.BYTE);
            Items.store(Parcels.read(objects), out, offset, count, type);
            return from + length[0];
        }
        long bytes = count * type.layout.size();
        Cursor packed = Items.flat(bytesAt(in, position, bytes), position, bytes, Base.BYTE);
        Items.cursor(out, offset, count, type).copyFrom(packed, bytes);
        return (int) (position + bytes);
    }

    /** {@return the array of a packed buffer, which must have so many bytes at the position} */
    private static byte[] bytesAt(Object packed, int position, long bytes) {
        byte[] array = packed instanceof mpjbuf.Buffer buffer ? buffer.array() : (byte[]) packed;
        int size = packed instanceof mpjbuf.Buffer buffer ? buffer.getSize() : array.length;
        if (position < 0 || bytes < 0 || position + bytes > size) {
            throw Errors.of(
                    mpi.MPI.ERR_TRUNCATE,
                    "The items take " + bytes + " bytes from position " + position + ", but the packed buffer has "
                            + size + ". Pass the position that the last call returned, and unpack what was packed.");
        }
        return array;
    }
}
