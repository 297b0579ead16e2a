package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.storage.RowBox;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** Measures and checks the memory that a program puts in a window. */
final class WinBuffers {
    private WinBuffers() {}

    /** {@return the bytes of one element of an array or an NIO buffer, and otherwise 1} */
    static int elementBytes(@Nullable Object base) {
        return switch (base) {
            case LongBuffer _, DoubleBuffer _, long[] _, double[] _ -> Long.BYTES;
            case IntBuffer _, FloatBuffer _, int[] _, float[] _ -> Integer.BYTES;
            case ShortBuffer _, CharBuffer _, short[] _, char[] _ -> Short.BYTES;
            case RowBox box -> box.elementBytes();
            case null, default -> 1;
        };
    }

    static long sizeBytes(long size, int elementBytes) {
        if (size < 0 || size > Long.MAX_VALUE / elementBytes) {
            throw new Mistake(
                    MPI.ERR_SIZE, "The size is " + size + ". Use 0 to " + Long.MAX_VALUE / elementBytes + ".");
        }
        return size * elementBytes;
    }

    static int unitBytes(int dispUnit, int elementBytes) {
        if (dispUnit <= 0 || dispUnit > Integer.MAX_VALUE / elementBytes) {
            throw new Mistake(
                    MPI.ERR_DISP,
                    "The displacement unit is " + dispUnit + ". Use 1 to " + Integer.MAX_VALUE / elementBytes + ".");
        }
        return dispUnit * elementBytes;
    }

    /** {@return a cursor over the first elements, as bytes} */
    static Cursor cover(@Nullable Object base, long size) {
        Cursor bytes = new Cursor();
        bytes.open(base, sizeBytes(size, elementBytes(base)), Datatype.planOf(MPI.BYTE), true);
        return bytes;
    }

    /** {@return a cursor over all of a span's extents, as bytes} */
    static Cursor cover(Span base) {
        Cursor bytes = new Cursor();
        long sizeBytes = sizeBytes(Spans.count(base), unitBytes(base));
        bytes.openAt(base.memory(), base.offsetBytes(), sizeBytes, Datatype.planOf(MPI.BYTE), true);
        return bytes;
    }

    /** Any rank may accumulate into a window, so its values must not be ambiguous. */
    static int unitBytes(Span base) {
        long extent = Datatype.typeOf(Spans.valueType(base)).extent();
        return unitBytes(Math.clamp(extent, Integer.MIN_VALUE, Integer.MAX_VALUE), 1);
    }

    static long addressOf(@Nullable Object base) {
        if (base instanceof Span span) {
            return addressOf(span.memory()) + span.offsetBytes();
        }
        if (base instanceof Buffer buffer && buffer.isDirect()) {
            return MemorySegment.ofBuffer(buffer.duplicate().clear()).address();
        }
        if (base instanceof MemorySegment segment && segment.isNative()) {
            return segment.address();
        }
        throw new Mistake(
                MPI.ERR_BUFFER,
                "The buffer, " + (base == null ? "null" : "a " + base.getClass().getSimpleName())
                        + ", has no fixed address. Use a direct buffer or a native segment.");
    }

    /** {@return those bytes of a buffer or span, or an empty segment if they are on the heap or lie before a slice} */
    static MemorySegment offHeap(@Nullable Object base, long offset, long bytes) {
        return switch (base) {
            case Span span -> offHeap(span.memory(), span.offsetBytes(), bytes);
            case Buffer buffer
            when buffer.isDirect() ->
                offHeap(MemorySegment.ofBuffer(buffer.duplicate().clear()), offset, bytes);
            case MemorySegment segment
            when segment.isNative() && offset >= 0 && bytes > 0 -> segment.asSlice(offset, bytes);
            case null, default -> MemorySegment.NULL;
        };
    }

    static ByteBuffer asBuffer(MemorySegment memory) {
        if (memory.byteSize() > Integer.MAX_VALUE - Long.BYTES) {
            throw new UnsupportedOperationException(
                    "The memory has " + memory.byteSize() + " bytes, too many for a ByteBuffer. Use getSegment().");
        }
        return memory.asByteBuffer().order(ByteOrder.nativeOrder());
    }
}
