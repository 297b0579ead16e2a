package dev.verba.engine.serial;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Objects;

/** Reads what a {@link ParcelBuilder} wrote. Past the body's end it throws {@link IndexOutOfBoundsException}. */
final class BodyReader {
    private final byte[] head;
    private final int end;
    private int position;

    BodyReader(Parcel parcel, int position) {
        this.head = parcel.head();
        this.end = parcel.bodyEnd();
        this.position = position;
    }

    int remaining() {
        return end - position;
    }

    byte readByte() {
        return head[pass(1)];
    }

    int readInt() {
        return (int) Parcel.INT.get(head, pass(Integer.BYTES));
    }

    long readLong() {
        return (long) Parcel.LONG.get(head, pass(Long.BYTES));
    }

    String readString() {
        int length = readInt();
        if (length >= 0) {
            return new String(head, pass(length), length, ISO_8859_1);
        }
        int low = pass(~length);
        int high = pass(~length);
        char[] text = new char[~length];
        for (int i = 0; i < text.length; i++) {
            text[i] = (char) ((head[high + i] << Byte.SIZE) | (head[low + i] & 0xff));
        }
        return new String(text);
    }

    private int pass(int bytes) {
        int at = Objects.checkFromIndexSize(position, bytes, end);
        position += bytes;
        return at;
    }
}
