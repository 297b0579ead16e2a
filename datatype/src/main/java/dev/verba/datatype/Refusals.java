package dev.verba.datatype;

import dev.verba.datatype.DatatypeException.Problem;
import dev.verba.datatype.memory.Lease;
import dev.verba.datatype.storage.BufferRegion;
import dev.verba.datatype.storage.RowBox;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.CharBuffer;
import org.jspecify.annotations.Nullable;

/** Words the errors of counts and buffers, away from the per-message path. */
final class Refusals {
    private Refusals() {}

    static DatatypeException negative(String name, long value) {
        return new DatatypeException(
                Problem.COUNT,
                "The " + name + " is " + value
                        + ". It must be 0 or more; if it was computed, look for an int overflow.");
    }

    static DatatypeException overflow(long count, Plan plan) {
        return new DatatypeException(
                Problem.COUNT,
                "The size or bounds of " + items(count, plan) + " overflow 64 bits. Use a smaller count.");
    }

    static DatatypeException noBuffer(@Nullable Object buffer, long count, Plan plan) {
        if (buffer == null) {
            return new DatatypeException(
                    Problem.BUFFER,
                    "The buffer is null, but must hold " + items(count, plan) + ". Pass a buffer, or a count of 0.");
        }
        String remedy = "Pass a primitive array, an NIO buffer or a MemorySegment.";
        if (buffer instanceof CharBuffer) {
            remedy = "It wraps a character sequence, which has no memory to read: pass a char[].";
        } else if (buffer instanceof Object[]
                && buffer.getClass().componentType().isArray()) {
            remedy = "Its rows are separate objects: pass Span.of(array) to the form of this call that takes a span.";
        } else if (buffer instanceof Record[]) {
            remedy = "Its records are separate objects: copy them with RecordArray.of, and pass a Span of that.";
        } else if (buffer instanceof Object[]) {
            remedy = "It holds objects: pass an array of a primitive type, such as int[] or double[].";
        }
        return new DatatypeException(Problem.BUFFER, "The buffer (" + name(buffer) + ") cannot be used. " + remedy);
    }

    /** Explains why memory that was found cannot serve the bytes from {@code low} up to {@code high}. */
    static DatatypeException unfit(Object buffer, BufferRegion memory, long count, Plan plan, long low, long high) {
        Lease lease = memory.lease();
        String fault;
        if (!memory.isAlive()) {
            fault = "belongs to an arena that is closed. Keep the arena open until the operation completes.";
        } else if (lease != null && !lease.isUsableHere()) {
            fault = "belongs to an arena that is confined to another thread. Allocate it from Arena.ofShared().";
        } else if (high > memory.bytesAfter()) {
            fault = "has " + memory.bytesAfter() + " bytes, but needs " + high + " for " + items(count, plan)
                    + ". Use a larger buffer, or a smaller count or type.";
        } else if (low < -memory.bytesBefore()) {
            fault = "has " + memory.bytesBefore() + " bytes before its start, but the data of " + items(count, plan)
                    + " begins at byte " + low + ". Pass an MPI.slice that starts far enough into its parent.";
        } else {
            fault = "is read-only, but this call writes to it. Pass a writable one.";
        }
        return new DatatypeException(Problem.BUFFER, "The buffer (" + name(buffer) + ") " + fault);
    }

    private static String items(long count, Plan plan) {
        return count + (count == 1 ? " item" : " items") + " of size " + plan.size() + " and extent " + plan.extent();
    }

    private static String name(Object buffer) {
        if (buffer instanceof RowBox) {
            return buffer.toString();
        }
        Class<?> type = buffer.getClass();
        while (buffer instanceof Buffer && type.getSuperclass() != Buffer.class) {
            type = type.getSuperclass();
        }
        return buffer instanceof MemorySegment ? "MemorySegment" : type.getSimpleName();
    }
}
