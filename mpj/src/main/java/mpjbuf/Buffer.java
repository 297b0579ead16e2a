package mpjbuf;

import java.util.Arrays;

/** The buffer of a message of the type {@code PACKED}. It grows past its capacity if it must. */
public class Buffer {
    private final RawBuffer space;
    private byte[] bytes;
    private int size;

    /** An empty buffer with room for so many bytes. */
    public Buffer(int capacity) {
        this(BufferFactory.create(capacity), 0, capacity);
    }

    /** The same. Its start is of no account, since no transport needs room before the data. */
    public Buffer(RawBuffer space, int start, int capacity) {
        this.space = space;
        this.bytes = new byte[capacity];
    }

    /** {@return the space that it was made with} */
    public RawBuffer getStaticBuffer() {
        return space;
    }

    /** {@return how many bytes have been packed or received} */
    public int getSize() {
        return size;
    }

    /** Does nothing: the garbage collector does the work. */
    public void free() {}

    /** {@return its own array, which is at least as long as its size} For the library. */
    public final byte[] array() {
        return bytes;
    }

    /** {@return its own array, after it has been cut or grown to that size} For the library. */
    public final byte[] resize(int newSize) {
        if (newSize > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, newSize, Math.max(newSize, 1 << 30)));
        }
        size = newSize;
        return bytes;
    }
}
