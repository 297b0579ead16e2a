package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * A buffer of ints of any kind, with a datatype whose items are its values. Gaps and the space after the values are
 * poisoned, and reading checks that they still are.
 */
final class Ints {
    enum Kind {
        ARRAY,
        DIRECT,
        HEAP_BUFFER,
        SEGMENT,
        BIG_ENDIAN,
        STRIDED_ARRAY,
        STRIDED_DIRECT;

        /** {@return a kind that varies with the number} */
        static Kind number(int number) {
            return values()[Math.floorMod(number, values().length)];
        }
    }

    static final int POISON = 0xBADC0DE;
    private static final int GUARD = 4;

    final Object buffer;
    final Datatype type;
    final int count;
    private final IntBuffer view;
    private final int stride;

    Ints(Kind kind, int count, IntUnaryOperator valueAt) {
        this.count = count;
        stride = kind == Kind.STRIDED_ARRAY || kind == Kind.STRIDED_DIRECT ? 3 : 1;
        int length = count * stride + GUARD;
        view = switch (kind) {
            case ARRAY, STRIDED_ARRAY, HEAP_BUFFER -> IntBuffer.allocate(length);
            case DIRECT, STRIDED_DIRECT -> MPI.newIntBuffer(length);
            case BIG_ENDIAN -> ByteBuffer.allocateDirect(4 * length).asIntBuffer();
            case SEGMENT ->
                Arena.ofAuto()
                        .allocate(ValueLayout.JAVA_INT, length)
                        .asByteBuffer()
                        .order(ByteOrder.nativeOrder())
                        .asIntBuffer();
        };
        buffer = switch (kind) {
            case ARRAY, STRIDED_ARRAY -> view.array();
            case SEGMENT -> MemorySegment.ofBuffer(view);
            default -> view;
        };
        for (int i = 0; i < length; i++) {
            view.put(i, i % stride == 0 && i / stride < count ? valueAt.applyAsInt(i / stride) : POISON);
        }
        type = stride == 1 ? MPI.INT : Datatype.createResized(MPI.INT, 0, 4 * stride);
        type.commit();
    }

    static Ints blank(Kind kind, int count) {
        return new Ints(kind, count, _ -> POISON);
    }

    static int[] array(int count, IntUnaryOperator valueAt) {
        int[] values = new int[count];
        Arrays.setAll(values, valueAt);
        return values;
    }

    void expect(String what, IntUnaryOperator valueAt) {
        for (int i = 0; i < view.capacity(); i++) {
            boolean isValue = i % stride == 0 && i / stride < count;
            int expected = isValue ? valueAt.applyAsInt(i / stride) : POISON;
            if (view.get(i) != expected) {
                assertEquals(expected, view.get(i), what + (isValue ? ", item " + i / stride : ", gap " + i));
            }
        }
    }
}
