package dev.verba.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Packed bytes off the heap, at an odd address and between guard zones. */
final class Frame implements AutoCloseable {
    private static final int GUARD = 13;

    private final Arena arena = Arena.ofConfined();
    private final MemorySegment whole;
    private final MemorySegment data;

    Frame(int bytes) {
        whole = arena.allocate(bytes + 2L * GUARD, 8).fill((byte) -1);
        data = whole.asSlice(GUARD, bytes);
    }

    Frame(byte[] contents) {
        this(contents.length);
        data.copyFrom(MemorySegment.ofArray(contents));
    }

    long address() {
        return data.address();
    }

    byte[] contents() {
        for (int i = 0; i < GUARD; i++) {
            assertEquals(-1, whole.get(JAVA_BYTE, i), "before the frame");
            assertEquals(-1, whole.get(JAVA_BYTE, whole.byteSize() - 1 - i), "after the frame");
        }
        return data.toArray(JAVA_BYTE);
    }

    /** Packs all that remains. */
    static byte[] packed(Cursor cursor) {
        try (Frame frame = new Frame((int) cursor.remaining())) {
            cursor.pack(frame.address(), cursor.remaining());
            return frame.contents();
        }
    }

    @Override
    public void close() {
        arena.close();
    }
}
