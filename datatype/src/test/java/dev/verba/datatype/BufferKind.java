package dev.verba.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** One way for a user to hold memory. */
record BufferKind(Form form, Class<?> element, boolean readOnly) {
    enum Form {
        ARRAY,
        HEAP_BUFFER,
        HEAP_VIEW,
        HEAP_VIEW_FOREIGN,
        DIRECT,
        DIRECT_FOREIGN,
        ARENA_BUFFER,
        HEAP_SEGMENT,
        NATIVE_SEGMENT
    }

    /** A user's buffer, and a way to read all of its memory as bytes in native order. */
    record Holder(Object buffer, Supplier<byte[]> contents) {}

    static final ByteOrder FOREIGN =
            ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    static final BufferKind BOOLEANS = new BufferKind(Form.ARRAY, boolean.class, false);
    static final List<BufferKind> ALL = all();
    static final List<BufferKind> WRITABLE =
            ALL.stream().filter(kind -> !kind.readOnly).toList();

    private static List<BufferKind> all() {
        List<BufferKind> kinds = new ArrayList<>(List.of(BOOLEANS));
        for (Form form : Form.values()) {
            for (Class<?> element :
                    List.of(byte.class, short.class, char.class, int.class, float.class, long.class, double.class)) {
                kinds.add(new BufferKind(form, element, false));
                if (form != Form.ARRAY) {
                    kinds.add(new BufferKind(form, element, true));
                }
            }
        }
        return List.copyOf(kinds);
    }

    /** Whether a type may reach before the start, so that the buffer may be a slice of its memory. */
    boolean reachesBack() {
        return switch (form) {
            case ARRAY, HEAP_SEGMENT, NATIVE_SEGMENT -> false;
            case HEAP_BUFFER, HEAP_VIEW, HEAP_VIEW_FOREIGN -> !readOnly;
            case DIRECT, DIRECT_FOREIGN, ARENA_BUFFER -> true;
        };
    }

    /** Holds {@code bytes}, with index 0 at {@code origin}. Both are multiples of 8. */
    Holder hold(byte[] bytes, int origin) {
        if (equals(BOOLEANS)) {
            return holdBooleans(bytes);
        }
        int size = bytes.length;
        boolean foreign = form == Form.HEAP_VIEW_FOREIGN || form == Form.DIRECT_FOREIGN;
        ByteOrder order = foreign ? FOREIGN : ByteOrder.nativeOrder();
        Buffer whole = switch (form) {
            case ARRAY, HEAP_BUFFER, HEAP_SEGMENT -> wrap(Array.newInstance(element, size / width()));
            case HEAP_VIEW, HEAP_VIEW_FOREIGN ->
                view(ByteBuffer.allocate(size + 3).slice(3, size).order(order));
            case DIRECT, DIRECT_FOREIGN ->
                view(ByteBuffer.allocateDirect(size + 1).slice(1, size).order(order));
            case ARENA_BUFFER, NATIVE_SEGMENT ->
                view(Arena.ofAuto().allocate(size).asByteBuffer().order(order));
        };
        MemorySegment memory = MemorySegment.ofBuffer(whole);
        int swapWidth = foreign ? width() : 1;
        memory.copyFrom(MemorySegment.ofArray(reversed(bytes, swapWidth)));
        Object buffer = switch (form) {
            case ARRAY -> whole.array();
            case HEAP_SEGMENT, NATIVE_SEGMENT -> (readOnly ? memory.asReadOnly() : memory).asSlice(origin);
            default -> misposition(slice(readOnly ? readOnly(whole) : whole, origin / width()));
        };
        return new Holder(buffer, () -> reversed(memory.toArray(JAVA_BYTE), swapWidth));
    }

    private static Holder holdBooleans(byte[] bytes) {
        boolean[] array = new boolean[bytes.length];
        for (int i = 0; i < array.length; i++) {
            array[i] = bytes[i] != 0;
        }
        return new Holder(array, () -> {
            byte[] contents = new byte[array.length];
            for (int i = 0; i < array.length; i++) {
                contents[i] = (byte) (array[i] ? 1 : 0);
            }
            return contents;
        });
    }

    private static Buffer misposition(Buffer buffer) {
        return buffer.limit(buffer.capacity() / 2).position(buffer.capacity() / 3);
    }

    private static byte[] reversed(byte[] bytes, int width) {
        byte[] result = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            result[i] = bytes[i - i % width + width - 1 - i % width];
        }
        return result;
    }

    private int width() {
        return (int) MemorySegment.ofBuffer(wrap(Array.newInstance(element, 1))).byteSize();
    }

    private Buffer view(ByteBuffer bytes) {
        return switch (element.getName()) {
            case "short" -> bytes.asShortBuffer();
            case "char" -> bytes.asCharBuffer();
            case "int" -> bytes.asIntBuffer();
            case "float" -> bytes.asFloatBuffer();
            case "long" -> bytes.asLongBuffer();
            case "double" -> bytes.asDoubleBuffer();
            default -> bytes;
        };
    }

    private static Buffer wrap(Object array) {
        return switch (array) {
            case short[] a -> ShortBuffer.wrap(a);
            case char[] a -> CharBuffer.wrap(a);
            case int[] a -> IntBuffer.wrap(a);
            case float[] a -> FloatBuffer.wrap(a);
            case long[] a -> LongBuffer.wrap(a);
            case double[] a -> DoubleBuffer.wrap(a);
            default -> ByteBuffer.wrap((byte[]) array);
        };
    }

    private static Buffer slice(Buffer buffer, int offset) {
        return switch (buffer) {
            case ByteBuffer b -> Slices.of(b, offset);
            case ShortBuffer b -> Slices.of(b, offset);
            case CharBuffer b -> Slices.of(b, offset);
            case IntBuffer b -> Slices.of(b, offset);
            case FloatBuffer b -> Slices.of(b, offset);
            case LongBuffer b -> Slices.of(b, offset);
            case DoubleBuffer b -> Slices.of(b, offset);
        };
    }

    private static Buffer readOnly(Buffer buffer) {
        return switch (buffer) {
            case ByteBuffer b -> b.asReadOnlyBuffer();
            case ShortBuffer b -> b.asReadOnlyBuffer();
            case CharBuffer b -> b.asReadOnlyBuffer();
            case IntBuffer b -> b.asReadOnlyBuffer();
            case FloatBuffer b -> b.asReadOnlyBuffer();
            case LongBuffer b -> b.asReadOnlyBuffer();
            case DoubleBuffer b -> b.asReadOnlyBuffer();
        };
    }
}
