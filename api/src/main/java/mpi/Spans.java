package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.engine.comm.Neighbours;
import dev.verba.engine.error.Mistake;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call's spans apart, and checks that their lengths suit each other. A frequent call passes on only the parts, so
 * that the compiler can remove the span. A null span is refused only where its datatype is needed.
 */
final class Spans {
    private Spans() {}

    static @Nullable Object memory(@Nullable Span span) {
        return span == null ? null : span.memory();
    }

    static long offset(@Nullable Span span) {
        return span == null ? 0 : span.offsetBytes();
    }

    static long count(@Nullable Span span) {
        return span == null ? 0 : span.count();
    }

    static Datatype type(@Nullable Span span) {
        return span == null ? Datatype.OF_NO_SPAN : span.exactType();
    }

    /** {@return the datatype, for a call that interprets the values} If those are ambiguous, any use of it is refused. */
    static Datatype valueType(@Nullable Span span) {
        return span != null && span.isAmbiguous() ? Datatype.OF_AMBIGUOUS_SPAN : type(span);
    }

    static Cursor open(@Nullable Span span, boolean writing) {
        Cursor cursor = new Cursor();
        open(cursor, span, writing);
        return cursor;
    }

    static void open(Cursor cursor, @Nullable Span span, boolean writing) {
        cursor.openAt(memory(span), offset(span), count(span), Datatype.planOf(type(span), count(span)), writing);
    }

    /** {@return the items in each rank's block of a span} */
    static long perRank(CommState comm, @Nullable Span row) {
        return perBlock(count(row), comm.peerCount, "ranks");
    }

    /** {@return the items in each rank's block of the root's span, or in the whole of another rank's} */
    static long perRankAtRoot(CommState comm, @Nullable Span buffer, int root) {
        return isRoot(comm, root) ? perRank(comm, buffer) : count(buffer);
    }

    static long perSource(CommState comm, @Nullable Span row) {
        Neighbours around = comm.neighbours;
        return perBlock(count(row), around == null ? 0 : around.sources().length, "neighbours");
    }

    static long perDestination(CommState comm, @Nullable Span row) {
        Neighbours around = comm.neighbours;
        return perBlock(count(row), around == null ? 0 : around.destinations().length, "neighbours");
    }

    static long perPartition(@Nullable Span whole, int partitions) {
        return perBlock(count(whole), partitions, "partitions");
    }

    private static long perBlock(long total, int blocks, String owners) {
        if (blocks <= 0) {
            return 0;
        }
        if (total % blocks != 0) {
            throw new Mistake(
                    MPI.ERR_COUNT,
                    "The span has " + total + " items, which " + blocks + " " + owners
                            + " cannot share equally. Give it the same number of items for each.");
        }
        return total / blocks;
    }

    static boolean isRoot(CommState comm, int root) {
        var members = comm.communicator;
        return members.remote() == null ? root == members.rank() : root == MPI.ROOT;
    }

    /** {@return the items of a reduction whose result this rank gets} */
    static long operandCount(@Nullable Span input, @Nullable Span output) {
        requireResult(input, output, count(input));
        return count(input);
    }

    /** {@return the items of a reduction whose result only the root gets} */
    static long operandCount(CommState comm, @Nullable Span input, @Nullable Span output, int root) {
        if (root == MPI.ROOT) {
            return count(output);
        }
        return isRoot(comm, root) ? operandCount(input, output) : count(input);
    }

    /** {@return the items of a reduction that has no result on rank 0} */
    static long exclusiveCount(CommState comm, @Nullable Span input, @Nullable Span output) {
        return comm.communicator.rank() == 0 ? count(input) : operandCount(input, output);
    }

    /** {@return each rank's items of a reduction that is dealt out equally} */
    static long equalShare(CommState comm, @Nullable Span input, @Nullable Span output) {
        long share = perBlock(count(input), comm.size, "ranks");
        requireResult(input, output, share);
        return share;
    }

    /** {@return the counts, which must deal out the whole span} */
    static long[] shares(CommState comm, @Nullable Span input, long[] counts) {
        Datatype.planOf(type(input), count(input));
        long total = Rows.total(Rows.checkedCounts(counts, comm.size), comm.size);
        if (total != count(input)) {
            throw new Mistake(
                    MPI.ERR_COUNT,
                    "The counts add up to " + total + ", but the span has " + count(input)
                            + " items. Deal out all of it.");
        }
        return counts;
    }

    static long[] shares(CommState comm, @Nullable Span input, @Nullable Span output, long[] counts) {
        requireResult(input, output, shares(comm, input, counts)[comm.communicator.rank()]);
        return counts;
    }

    private static void requireResult(@Nullable Span input, @Nullable Span output, long items) {
        Datatype inputType = valueType(input);
        Datatype outputType = valueType(output);
        if (!Datatype.areSame(inputType, outputType) || count(output) != items) {
            throw unlike(inputType, outputType, items, count(output));
        }
    }

    /** {@return why a span cannot take a result of so many items} */
    static Mistake unlike(Datatype input, Datatype output, long items, long room) {
        if (input == Datatype.OF_NO_SPAN || output == Datatype.OF_NO_SPAN) {
            return missing();
        }
        if (input == Datatype.OF_AMBIGUOUS_SPAN || output == Datatype.OF_AMBIGUOUS_SPAN) {
            return ambiguous();
        }
        if (!Datatype.areSame(input, output)) {
            return new Mistake(
                    MPI.ERR_TYPE,
                    "One span's datatype is " + input + " and the other's " + output
                            + ". Make both spans with the same one.");
        }
        return new Mistake(
                MPI.ERR_COUNT,
                "The result has " + items + " items, but the span for it has " + room + ". Make it just as long.");
    }

    static Mistake missing() {
        return new Mistake(MPI.ERR_BUFFER, "A span, or its array, is null on a rank that needs it. Pass one.");
    }

    static Mistake ambiguous() {
        return new Mistake(
                MPI.ERR_BUFFER,
                "This call needs a span's values, but its ByteBuffer is not in this machine's byte order, "
                        + ByteOrder.nativeOrder()
                        + ", so they could be read either way. Call order(ByteOrder.nativeOrder()) before filling it, or"
                        + " make the span of a typed view, such as asDoubleBuffer().");
    }

    /** Refuses memory that has been freed since the cursor was opened. */
    static void requireAlive(Cursor data) {
        if (!data.isAlive()) {
            throw new Mistake(
                    MPI.ERR_BUFFER,
                    "A buffer's arena was closed during the call. Keep it open until the call returns.");
        }
    }
}
