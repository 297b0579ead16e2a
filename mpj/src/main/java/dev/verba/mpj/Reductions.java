package dev.verba.mpj;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BinaryOperator;
import mpi.Internals;
import mpi.Span;
import org.jspecify.annotations.Nullable;

/** The reductions, of primitives and of objects. */
final class Reductions {
    /** Which ranks get a result, and of whose operands. */
    enum Kind {
        REDUCE,
        ALL_REDUCE,
        SCAN
    }

    private Reductions() {}

    /** The root counts only for {@link Kind#REDUCE}. */
    static void run(
            Comm comm,
            Kind kind,
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int count,
            Datatype type,
            Op op,
            int root) {
        mpi.Op core = Errors.given(op, "operation").predefinedOn(Errors.given(type, "datatype"));
        boolean gives = kind != Kind.REDUCE || comm.hasBlock(root);
        boolean gets = kind != Kind.REDUCE || comm.isRoot(root);
        if (type.base == Base.OBJECT) {
            Items.check(recvBuf, recvOffset, gets ? count : 0, type);
            Object[] own = Items.objects(sendBuf, sendOffset, gives ? count : 0, type);
            Object[] result = ofObjects(comm, kind, own, sendBuf, count, type, op, root);
            Items.store(result, recvBuf, recvOffset, gets ? count : 0, type);
            return;
        }
        Span in = gives ? Items.span(sendBuf, sendOffset, count, type) : Messages.NOTHING;
        Span out = gets ? Items.span(recvBuf, recvOffset, count, type) : Messages.NOTHING;
        if (core == null) {
            core = op.onWhole(Objects.requireNonNull(op.function), count, type);
            mpi.Datatype whole = Datatype.Contiguous(count, type).core;
            in = Internals.span(in.memory(), in.offsetBytes(), Math.min(1, count * type.size), whole);
            out = Internals.span(out.memory(), out.offsetBytes(), in.count(), whole);
        }
        switch (kind) {
            case REDUCE -> comm.core().reduce(in, out, core, comm.root(root));
            case ALL_REDUCE -> comm.core().allReduce(in, out, core);
            case SCAN -> comm.intra().scan(in, out, core);
        }
    }

    /** {@return the result, which is empty on a rank that gets none} */
    private static Object[] ofObjects(
            Comm comm, Kind kind, Object[] own, @Nullable Object model, int count, Datatype type, Op op, int root) {
        User_function function = Objects.requireNonNull(op.function);
        BinaryOperator<Object[]> merge = (left, right) ->
                model == null || left.length == 0 ? right : Op.combine(function, left, right, model, count, type);
        mpi.Intracomm core = comm.intra();
        Object[] result = switch (kind) {
            case REDUCE -> core.reduceObject(own, Object[].class, merge, root, Parcels.ANY);
            case ALL_REDUCE -> core.allReduceObject(own, Object[].class, merge, Parcels.ANY);
            case SCAN ->
                core.allGatherObjects(own, Object[].class, Parcels.ANY).stream()
                        .limit(comm.rank + 1L)
                        .map(Objects::requireNonNull)
                        .reduce(merge)
                        .orElseThrow();
        };
        return result != null ? result : new Object[0];
    }

    static void scatter(
            Comm comm,
            @Nullable Object sendBuf,
            int sendOffset,
            @Nullable Object recvBuf,
            int recvOffset,
            int[] recvCounts,
            Datatype type,
            Op op) {
        long[] counts = Blocks.oneEach(recvCounts, comm.size, "counts");
        if (Arrays.stream(counts).anyMatch(count -> count < 0)) {
            throw Errors.of(mpi.MPI.ERR_COUNT, "The counts are " + Arrays.toString(counts) + ". Use 0 or more.");
        }
        long total = Arrays.stream(counts).sum();
        long own = counts[comm.rank];
        mpi.Op core = Errors.given(op, "operation").predefinedOn(Errors.given(type, "datatype"));
        Items.check(sendBuf, sendOffset, total, type);
        Items.check(recvBuf, recvOffset, own, type);
        if (core != null) {
            Span in = Items.span(sendBuf, sendOffset, total, type);
            comm.core().reduceScatter(in, Items.span(recvBuf, recvOffset, own, type), counts, core);
        } else if (sendBuf != null && total > 0) {
            // A function gets the whole vector, so all of it is reduced, into an array like the one that is sent.
            Object all = Array.newInstance(sendBuf.getClass().getComponentType(), Array.getLength(sendBuf));
            run(comm, Kind.ALL_REDUCE, sendBuf, sendOffset, all, sendOffset, Math.toIntExact(total), type, op, 0);
            long from = sendOffset + Arrays.stream(counts, 0, comm.rank).sum() * type.extent;
            if (type.base == Base.OBJECT) {
                Items.store(Items.objects(all, from, own, type), recvBuf, recvOffset, own, type);
            } else {
                Items.cursor(recvBuf, recvOffset, own, type)
                        .copyFrom(Items.cursor(all, from, own, type), own * type.layout.size());
            }
        }
    }
}
