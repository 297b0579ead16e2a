package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.External32;
import dev.verba.datatype.Type;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Moves items to and from a user's packed bytes, in either representation. */
enum Packing {
    NATIVE,
    EXTERNAL32;

    /** {@return the representation that the external calls were given} */
    static Packing external(@Nullable String datarep) {
        if (!"external32".equals(datarep)) {
            throw new Mistake(
                    MPI.ERR_UNSUPPORTED_DATAREP,
                    "The data representation is \"" + datarep + "\". Use \"external32\", in lower case.");
        }
        return EXTERNAL32;
    }

    /** {@return the packed bytes of so many items} */
    long size(long count, Datatype datatype) {
        Type type = Datatype.typeOf(Datatype.ofItems(datatype, count));
        long itemBytes = this == NATIVE ? type.size() : External32.size(type);
        if (count < 0) {
            throw new Mistake(MPI.ERR_COUNT, "The count is " + count + ". It must be 0 or more.");
        }
        if (itemBytes > 0 && count > Long.MAX_VALUE / itemBytes) {
            throw new Mistake(
                    MPI.ERR_COUNT, count + " items of " + itemBytes + " bytes overflow 64 bits. Use a smaller count.");
        }
        return count * itemBytes;
    }

    /** {@return the position after the data} */
    long pack(Span items, @Nullable Object packed, long position) {
        Cursor data = Spans.open(items, false);
        Datatype type = typeOf(items);
        long bytes = size(items.count(), type);
        Cursor target = openPacked(packed, position, bytes, true);
        if (this == NATIVE) {
            target.copyFrom(data, bytes);
        } else if (bytes > 0) {
            External32.pack(data, Datatype.typeOf(type), target);
        }
        Spans.requireAlive(data);
        Spans.requireAlive(target);
        return position + bytes;
    }

    /** {@return the position after the data} */
    long unpack(@Nullable Object packed, long position, Span items) {
        Cursor data = Spans.open(items, true);
        Datatype type = typeOf(items);
        long bytes = size(items.count(), type);
        Cursor source = openPacked(packed, position, bytes, false);
        if (this == NATIVE) {
            data.copyFrom(source, bytes);
        } else if (bytes > 0) {
            External32.unpack(source, data, Datatype.typeOf(type));
        }
        Spans.requireAlive(source);
        Spans.requireAlive(data);
        return position + bytes;
    }

    private Datatype typeOf(Span items) {
        return this == NATIVE ? Spans.type(items) : Spans.valueType(items);
    }

    private static Cursor openPacked(@Nullable Object packed, long position, long bytes, boolean writing) {
        if (position < 0) {
            throw new Mistake(MPI.ERR_ARG, "The position is " + position + ". Start at 0, and pass on each result.");
        }
        Cursor cursor = new Cursor();
        if (bytes > 0) {
            long capacity = capacity(packed);
            if (bytes > capacity - position) {
                throw new Mistake(
                        MPI.ERR_TRUNCATE,
                        "The packed buffer has " + capacity + " bytes, but the items take " + bytes + " from position "
                                + position + (writing ? ". Use a larger buffer." : ". Unpack only what was packed."));
            }
            if (packed instanceof Span span) {
                Spans.open(cursor, span, writing);
            } else {
                cursor.open(packed, position + bytes, Datatype.planOf(MPI.BYTE), writing);
            }
            cursor.seek(position);
        }
        return cursor;
    }

    private static long capacity(@Nullable Object packed) {
        return switch (packed) {
            case byte[] array -> array.length;
            case ByteBuffer buffer -> buffer.capacity();
            case MemorySegment segment -> segment.byteSize();
            case Span span -> span.sizeBytes();
            case null, default ->
                throw new Mistake(
                        MPI.ERR_BUFFER,
                        "The packed buffer is "
                                + (packed == null
                                        ? "null"
                                        : "of type " + packed.getClass().getSimpleName())
                                + ". Pass a byte[], a ByteBuffer or a MemorySegment.");
        };
    }
}
