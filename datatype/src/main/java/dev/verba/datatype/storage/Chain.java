package dev.verba.datatype.storage;

import java.lang.reflect.Array;

/** A buffer made of primitive arrays of any types and lengths, whose bytes count as lying end to end. */
public abstract class Chain {
    protected Chain() {}

    /** {@return how many bytes it has, or has room for} */
    public abstract long bytes();

    /** Packs or unpacks a range of its bytes, with {@link #moveWithin}. The caller has checked the bounds. */
    protected abstract void move(boolean packing, long offset, long packed, long bytes);

    /** {@return the bytes of a primitive array's elements} */
    public static long bytesOf(Object array) {
        return (long) Array.getLength(array) << StorageKind.shift(StorageKind.ofArray(array));
    }

    /** {@return the bytes of one element of a primitive type} */
    public static int elementBytes(Class<?> primitive) {
        if (primitive == double.class || primitive == long.class) {
            return Long.BYTES;
        } else if (primitive == int.class || primitive == float.class) {
            return Integer.BYTES;
        }
        return primitive == short.class || primitive == char.class ? Short.BYTES : Byte.BYTES;
    }

    protected static void moveWithin(Object array, boolean packing, long offset, long packed, long bytes) {
        Storage storage = StorageKind.storage(StorageKind.ofArray(array));
        if (packing) {
            storage.pack(array, offset, packed, bytes);
        } else {
            storage.unpack(array, offset, packed, bytes);
        }
    }
}
