package dev.verba.engine.serial;

import dev.verba.datatype.storage.Chain;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;

/** Collects a parcel's body and arrays. It stops an object that is too large before that has filled the heap. */
final class ParcelBuilder extends OutputStream {
    private static final int MAX_HEAD_BYTES = 2000 << 20;

    private final long sizeLimitBytes;
    private final ArrayList<Object> arrays = new ArrayList<>();
    private long arrayBytes;
    private byte[] head = new byte[128];
    private int end = Parcel.HEADER_BYTES;

    ParcelBuilder(long sizeLimitBytes) {
        this.sizeLimitBytes = sizeLimitBytes;
    }

    /** Adds a primitive array, uncopied. {@return its number} */
    int attach(Object array) {
        arrayBytes += Chain.bytesOf(array);
        arrays.add(array);
        return arrays.size() - 1;
    }

    /** Makes room for so many more arrays, and a byte of the body for each. */
    void reserveArrays(int more) {
        arrays.ensureCapacity(arrays.size() + more);
        long needed = end + (long) more * (1 + Parcel.ENTRY_BYTES) + Integer.BYTES;
        if (needed > head.length && needed + arrayBytes <= Math.min(sizeLimitBytes, MAX_HEAD_BYTES)) {
            grow(needed);
        }
    }

    int position() {
        return end;
    }

    @Override
    public void write(int one) {
        int at = extend(1);
        head[at] = (byte) one;
    }

    @Override
    public void write(byte[] more) {
        write(more, 0, more.length);
    }

    @Override
    public void write(byte[] more, int from, int length) {
        int at = extend(length);
        System.arraycopy(more, from, head, at, length);
    }

    void writeInt(int value) {
        int at = extend(Integer.BYTES);
        Parcel.INT.set(head, at, value);
    }

    void writeLong(long value) {
        int at = extend(Long.BYTES);
        Parcel.LONG.set(head, at, value);
    }

    /** Writes the length and a byte for each character or, if one needs more, the length's complement and two. */
    void writeString(String text) {
        int length = text.length();
        int at = extend((long) Integer.BYTES + length) + Integer.BYTES;
        byte[] bytes = head;
        int allBits = 0;
        for (int i = 0; i < length; i++) {
            char next = text.charAt(i);
            allBits |= next;
            bytes[at + i] = (byte) next;
        }
        Parcel.INT.set(bytes, at - Integer.BYTES, allBits > 0xff ? ~length : length);
        if (allBits > 0xff) {
            int high = extend(length);
            for (int i = 0; i < length; i++) {
                head[high + i] = (byte) (text.charAt(i) >> Byte.SIZE);
            }
        }
    }

    /** {@return where so many more bytes begin} It may replace the head. */
    private int extend(long bytes) {
        if (bytes > head.length - end) {
            grow(end + bytes);
        }
        end += (int) bytes;
        return end - (int) bytes;
    }

    private void grow(long needed) {
        requireWithinLimit(needed);
        if (needed > MAX_HEAD_BYTES) {
            throw new ObjectException(
                    "Apart from its primitive arrays, the serialised object takes more than " + MAX_HEAD_BYTES
                            + " bytes. Send it in parts, or keep its bulk in primitive arrays.",
                    null);
        }
        head = Arrays.copyOf(head, (int) Math.min(MAX_HEAD_BYTES, Math.max(needed, 2L * head.length)));
    }

    private void requireWithinLimit(long headBytes) {
        if (headBytes + arrayBytes > sizeLimitBytes) {
            throw ObjectException.tooLarge("The serialised object takes", sizeLimitBytes);
        }
    }

    Parcel build(Parcel.Format format) {
        Object[] all = arrays.toArray();
        int at = extend((long) all.length * Parcel.ENTRY_BYTES);
        byte type = 0;
        for (int i = 0; i < all.length; i++, at += Parcel.ENTRY_BYTES) {
            if (i == 0 || all[i].getClass() != all[i - 1].getClass()) {
                type = (byte) Parcel.ELEMENT_TYPES.indexOf(all[i].getClass().componentType());
            }
            head[at] = type;
            Parcel.INT.set(head, at + 1, Array.getLength(all[i]));
        }
        writeInt(all.length);
        requireWithinLimit(end);
        return Parcel.seal(format, end == head.length ? head : Arrays.copyOf(head, end), all, arrayBytes);
    }
}
