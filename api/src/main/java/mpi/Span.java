package mpi;

import dev.verba.datatype.MemoryLayouts;
import dev.verba.datatype.Type;
import dev.verba.datatype.storage.RowBox;
import dev.verba.engine.error.Mistake;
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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * So many items of one datatype, in an array, a nested array, an NIO buffer or a {@link MemorySegment}. It stands for
 * the buffer, count and datatype of any MPI operation: {@code world.send(Span.of(row), dest, tag)}.
 *
 * <p>A span is an immutable view that copies nothing, and needs no Init. A range outside its array or span throws {@link
 * IndexOutOfBoundsException} at once; all else is checked by the call that uses it. The span of a null array counts as a
 * null span, which serves wherever an argument is for the root alone.
 *
 * <p>A span reduces the values that the program sees. Bytes for which no datatype is named are signed, though they are
 * {@link MPI#BYTE} in all else. A {@code ByteBuffer} in foreign byte order could hold wider values in either order, so a
 * call that needs those values refuses it: a reduction, an accumulate, a window, or a conversion of representation.
 */
public final class Span {
    private final @Nullable Object memory;
    private final long offsetBytes;
    private final long count;
    private final Datatype type;

    /** False for the buffer, count and datatype of an overload of Open MPI's, which ignores a buffer's byte order. */
    private final boolean heedsOrder;

    /** For memory whose byte order is to be ignored, or that has none. */
    Span(@Nullable Object memory, long offsetBytes, long count, Datatype type) {
        this(memory, offsetBytes, count, type, false);
    }

    private Span(@Nullable Object memory, long offsetBytes, long count, Datatype type, boolean heedsOrder) {
        this.heedsOrder = heedsOrder;
        this.memory = memory;
        this.offsetBytes = offsetBytes;
        this.count = count;
        this.type = type;
    }

    /** {@return the whole array, as signed bytes} */
    public static Span of(byte @Nullable [] array) {
        return array == null ? none() : new Span(array, 0, array.length, Datatype.JAVA_BYTE);
    }

    /** {@return {@code length} elements from the index {@code from}, as signed bytes} */
    public static Span of(byte[] array, int from, int length) {
        return range(array, array.length, from, length, Byte.BYTES, Datatype.JAVA_BYTE);
    }

    /** {@return the whole array, as {@link MPI#SHORT}} */
    public static Span of(short @Nullable [] array) {
        return array == null ? none() : new Span(array, 0, array.length, MPI.SHORT);
    }

    /** {@return {@code length} elements from the index {@code from}, as {@link MPI#SHORT}} */
    public static Span of(short[] array, int from, int length) {
        return range(array, array.length, from, length, Short.BYTES, MPI.SHORT);
    }

    /** {@return the whole array, as {@link MPI#CHAR}} */
    public static Span of(char @Nullable [] array) {
        return array == null ? none() : new Span(array, 0, array.length, MPI.CHAR);
    }

    /** {@return {@code length} elements from the index {@code from}, as {@link MPI#CHAR}} */
    public static Span of(char[] array, int from, int length) {
        return range(array, array.length, from, length, Character.BYTES, MPI.CHAR);
    }

    /** {@return the whole array, as {@link MPI#INT}} */
    public static Span of(int @Nullable [] array) {
        return array == null ? none() : new Span(array, 0, array.length, MPI.INT);
    }

    /** {@return {@code length} elements from the index {@code from}, as {@link MPI#INT}} */
    public static Span of(int[] array, int from, int length) {
        return range(array, array.length, from, length, Integer.BYTES, MPI.INT);
    }

    /** {@return the whole array, as {@link MPI#LONG}} */
    public static Span of(long @Nullable [] array) {
        return array == null ? none() : new Span(array, 0, array.length, MPI.LONG);
    }

    /** {@return {@code length} elements from the index {@code from}, as {@link MPI#LONG}} */
    public static Span of(long[] array, int from, int length) {
        return range(array, array.length, from, length, Long.BYTES, MPI.LONG);
    }

    /** {@return the whole array, as {@link MPI#FLOAT}} */
    public static Span of(float @Nullable [] array) {
        return array == null ? none() : new Span(array, 0, array.length, MPI.FLOAT);
    }

    /** {@return {@code length} elements from the index {@code from}, as {@link MPI#FLOAT}} */
    public static Span of(float[] array, int from, int length) {
        return range(array, array.length, from, length, Float.BYTES, MPI.FLOAT);
    }

    /** {@return the whole array, as {@link MPI#DOUBLE}} */
    public static Span of(double @Nullable [] array) {
        return array == null ? none() : new Span(array, 0, array.length, MPI.DOUBLE);
    }

    /** {@return {@code length} elements from the index {@code from}, as {@link MPI#DOUBLE}} */
    public static Span of(double[] array, int from, int length) {
        return range(array, array.length, from, length, Double.BYTES, MPI.DOUBLE);
    }

    /** {@return the whole array, as {@link MPI#BOOLEAN}} */
    public static Span of(boolean @Nullable [] array) {
        return array == null ? none() : new Span(array, 0, array.length, MPI.BOOLEAN);
    }

    /** {@return {@code length} elements from the index {@code from}, as {@link MPI#BOOLEAN}} */
    public static Span of(boolean[] array, int from, int length) {
        return range(array, array.length, from, length, Byte.BYTES, MPI.BOOLEAN);
    }

    /**
     * {@return all of a rectangular nested array of primitives, such as a {@code double[][]}, in row-major order} The call that
     * uses it refuses a row that is null or has another length than the first.
     *
     * @throws IllegalArgumentException if the array holds objects, or is ragged with a first row that is null or empty
     */
    public static Span of(Object @Nullable [] nested) {
        return nested == null ? none() : of(RowBox.of(nested));
    }

    /**
     * {@return a box within a nested array, in row-major order} It has a start and a size in each dimension, so column j of a
     * matrix is {@code Span.of(matrix, new int[] {0, j}, new int[] {matrix.length, 1})}.
     */
    public static Span of(Object[] nested, int[] starts, int[] sizes) {
        return of(RowBox.of(nested).box(starts, sizes));
    }

    private static Span of(RowBox box) {
        Class<?> element = box.elementClass();
        Datatype type =
                element == byte.class ? Datatype.JAVA_BYTE : Datatype.predefined(MemoryLayouts.primitiveOf(element));
        return new Span(box, 0, box.elements(), type);
    }

    /** {@return the elements from the buffer's position to its limit, as their predefined type} Neither ever moves. */
    public static Span of(@Nullable Buffer buffer) {
        if (buffer == null) {
            return none();
        }
        Datatype type = switch (buffer) {
            case ByteBuffer _ -> Datatype.JAVA_BYTE;
            case ShortBuffer _ -> MPI.SHORT;
            case CharBuffer _ -> MPI.CHAR;
            case IntBuffer _ -> MPI.INT;
            case LongBuffer _ -> MPI.LONG;
            case FloatBuffer _ -> MPI.FLOAT;
            case DoubleBuffer _ -> MPI.DOUBLE;
        };
        return new Span(buffer, (long) buffer.position() * type.baseBytes(), buffer.remaining(), type);
    }

    /** {@return all the records, as {@link Datatype#of(Class)} describes them} */
    public static Span of(@Nullable RecordArray<?> records) {
        return records == null ? none() : records.span();
    }

    /** {@return the whole segment, as signed bytes} */
    public static Span of(@Nullable MemorySegment segment) {
        return segment == null ? none() : new Span(segment, 0, segment.byteSize(), Datatype.JAVA_BYTE);
    }

    /** {@return {@code count} items of the type, from the segment's start} */
    public static Span of(@Nullable MemorySegment segment, long count, Datatype type) {
        return of((Object) segment, count, type);
    }

    /** {@return {@code count} items of the type, from index 0 of an array, an NIO buffer or a segment} */
    public static Span of(@Nullable Object memory, long count, Datatype type) {
        return memory == null && count > 0 ? none() : new Span(flat(memory), 0, count, type, true);
    }

    /**
     * {@return {@code count} items of the type, from an index of an array or an NIO buffer, or from a byte of a segment} A
     * matrix's column is {@code Span.of(matrix, j, 1, columnType)}.
     */
    public static Span of(Object memory, long from, long count, Datatype type) {
        Object flat = Objects.requireNonNull(flat(memory));
        Objects.checkFromToIndex(from, capacity(flat), capacity(flat));
        return new Span(flat, from * WinBuffers.elementBytes(flat), count, type, true);
    }

    /**
     * {@return all of an array, an NIO buffer or a segment, as items of the type} Halves in a {@code short[]} are {@code
     * Span.of(array, MPI.FLOAT16)}.
     *
     * @throws IllegalArgumentException if its bytes are no whole number of the type's extents
     */
    public static Span of(@Nullable Object memory, Datatype type) {
        Object flat = flat(memory);
        if (flat == null) {
            return none();
        }
        long bytes = capacity(flat) * WinBuffers.elementBytes(flat);
        long extent = extentOf(type);
        if (extent <= 0 || bytes % extent != 0) {
            throw new IllegalArgumentException("The memory has " + bytes + " bytes, which are no whole number of items"
                    + " with an extent of " + extent + ". Give a count, with Span.of(memory, count, type).");
        }
        return new Span(flat, 0, bytes / extent, type, true);
    }

    /** A nested array counts as the flat one that has its elements in row-major order. */
    private static @Nullable Object flat(@Nullable Object memory) {
        return memory instanceof Object[] nested
                        && nested.getClass().componentType().isArray()
                ? RowBox.of(nested)
                : memory;
    }

    private static Span none() {
        return new Span(null, 0, 0, Datatype.OF_NO_SPAN);
    }

    private static Span range(Object array, int capacity, int from, int length, long elementBytes, Datatype type) {
        return new Span(array, Objects.checkFromIndexSize(from, length, capacity) * elementBytes, length, type);
    }

    private static long capacity(Object memory) {
        if (memory instanceof MemorySegment segment) {
            return segment.byteSize();
        }
        if (memory instanceof Buffer buffer) {
            return buffer.capacity();
        }
        if (memory instanceof RowBox box) {
            return box.elements();
        }
        if (!memory.getClass().isArray() || memory instanceof Object[]) {
            throw new IllegalArgumentException(
                    "A span cannot lie in a " + memory.getClass().getSimpleName()
                            + ". Pass a primitive array, an NIO buffer or a MemorySegment, and copy records with RecordArray.of.");
        }
        return Array.getLength(memory);
    }

    private static long extentOf(Datatype datatype) {
        Type layout;
        try {
            layout = Datatype.typeOf(datatype);
        } catch (Mistake e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
        return layout.extent();
    }

    /** {@return {@code length} of this span's items, from the item {@code from}} */
    public Span slice(long from, long length) {
        Objects.checkFromIndexSize(from, length, count);
        long skippedBytes = from == 0 ? 0 : Math.multiplyExact(from, extentOf(type));
        return new Span(memory, Math.addExact(offsetBytes, skippedBytes), length, type, heedsOrder);
    }

    /** {@return the array, NIO buffer or segment} For a nested array it is an opaque view, which can stand for a flat one. */
    public @Nullable Object memory() {
        return memory;
    }

    /** {@return the bytes from the memory's index 0 to the first item} */
    public long offsetBytes() {
        return offsetBytes;
    }

    /** {@return the number of items} */
    public long count() {
        return count;
    }

    /** {@return the datatype of one item} For the span of a null array it {@linkplain Datatype#isNull is null}. */
    public Datatype type() {
        return Datatype.shown(type);
    }

    /** {@return the datatype, which knows the sign of its bytes} */
    Datatype exactType() {
        return type;
    }

    /** {@return whether it has values of several bytes in a {@code ByteBuffer} in foreign order} */
    boolean isAmbiguous() {
        return heedsOrder
                && memory instanceof ByteBuffer bytes
                && !bytes.order().equals(ByteOrder.nativeOrder())
                && sizeBytes() > 0
                && Datatype.typeOf(type).hasWideValues();
    }

    /** {@return the bytes of data in all the items, gaps excluded} It is 0 if the datatype is null or has been freed. */
    public long sizeBytes() {
        return type == null || type.isNull() ? 0 : count * Datatype.typeOf(type).size();
    }

    /** {@return the count, the datatype and the offset} */
    @Override
    public String toString() {
        return "Span[" + count + " of " + type + " from byte " + offsetBytes + "]";
    }
}
