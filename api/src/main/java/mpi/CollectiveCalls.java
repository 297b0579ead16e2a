package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Reduction;
import dev.verba.engine.collective.CollectiveCall;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of collectives, and returns calls that are ready to start. */
final class CollectiveCalls {
    private CollectiveCalls() {}

    static CollectiveCall barrier(CommState comm) {
        CollectiveCall call = newCall(comm);
        comm.collectives().barrier(call);
        return call;
    }

    static CollectiveCall broadcast(CommState comm, @Nullable Object buffer, long count, Datatype type, int root) {
        comm.checkRoot(root);
        CollectiveCall call = newCall(comm);
        call.output().open(buffer, count, Datatype.planOf(type), comm.communicator.rank() != root);
        comm.collectives().broadcast(call, root);
        return call;
    }

    static CollectiveCall reduce(
            CommState comm,
            @Nullable Object input,
            @Nullable Object output,
            long count,
            Datatype type,
            Op op,
            int root) {
        comm.checkRoot(root);
        Plan plan = Datatype.planOf(type);
        Reduction reduction = Op.reductionOf(op, type);
        CollectiveCall call = newCall(comm);
        boolean inPlace = false;
        if (comm.communicator.rank() == root) {
            inPlace = openOperands(call, input, output, count, plan);
        } else {
            call.input().open(input != null ? input : output, count, plan, false);
        }
        comm.collectives().reduce(call, inPlace, reduction, root);
        return call;
    }

    static CollectiveCall allReduce(
            CommState comm, @Nullable Object input, @Nullable Object output, long count, Datatype type, Op op) {
        Plan plan = Datatype.planOf(type);
        Reduction reduction = Op.reductionOf(op, type);
        CollectiveCall call = newCall(comm);
        comm.collectives().allReduce(call, openOperands(call, input, output, count, plan), reduction);
        return call;
    }

    /** {@return whether the reduction is in place: it has no input buffer, or the same one twice} */
    private static boolean openOperands(
            CollectiveCall call, @Nullable Object input, @Nullable Object output, long count, Plan plan) {
        call.output().open(output, count, plan, true);
        if (input == null) {
            return true;
        }
        call.input().open(input, count, plan, false);
        return call.input().hasSameStart(call.output());
    }

    static CollectiveCall allGather(
            CommState comm,
            @Nullable Object input,
            long inputCount,
            Datatype inputType,
            @Nullable Object output,
            long outputCount,
            Datatype outputType) {
        CollectiveCall call = newCall(comm);
        call.input().open(input, inputCount, Datatype.planOf(inputType), false);
        openRow(call.output(), comm, output, outputCount, outputType, true);
        requireEqualBlocks(call.input().length(), call.output().length() / comm.size);
        comm.collectives().allGather(call, false);
        return call;
    }

    static CollectiveCall allGatherInPlace(CommState comm, @Nullable Object buffer, long count, Datatype type) {
        CollectiveCall call = newCall(comm);
        openRow(call.output(), comm, buffer, count, type, true);
        comm.collectives().allGather(call, true);
        return call;
    }

    static CollectiveCall allToAll(
            CommState comm,
            @Nullable Object input,
            long inputCount,
            Datatype inputType,
            @Nullable Object output,
            long outputCount,
            Datatype outputType) {
        CollectiveCall call = newCall(comm);
        openRow(call.input(), comm, input, inputCount, inputType, false);
        openRow(call.output(), comm, output, outputCount, outputType, true);
        requireEqualBlocks(call.input().length() / comm.size, call.output().length() / comm.size);
        boolean inPlace = call.input().hasSameStart(call.output());
        if (inPlace && !inputType.equals(outputType)) {
            throw new Mistake(
                    MPI.ERR_BUFFER,
                    "The send and receive buffers are the same memory, with different datatypes. Use two buffers.");
        }
        comm.collectives().allToAll(call, inPlace);
        return call;
    }

    static CollectiveCall allToAllInPlace(CommState comm, @Nullable Object buffer, long count, Datatype type) {
        CollectiveCall call = newCall(comm);
        openRow(call.output(), comm, buffer, count, type, true);
        comm.collectives().allToAll(call, true);
        return call;
    }

    private static CollectiveCall newCall(CommState comm) {
        return comm.rank.engine.collectives().newCall();
    }

    /** Opens a buffer that holds one block of {@code count} items for each rank. */
    private static void openRow(
            Cursor cursor, CommState comm, @Nullable Object buffer, long count, Datatype type, boolean writing) {
        cursor.open(buffer, count < 0 ? count : Math.multiplyExact(count, comm.size), Datatype.planOf(type), writing);
    }

    private static void requireEqualBlocks(long sentBytes, long receivedBytes) {
        if (sentBytes != receivedBytes) {
            throw new Mistake(
                    sentBytes > receivedBytes ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT,
                    "It sends " + sentBytes + " bytes to each rank, but receives " + receivedBytes
                            + " from each. Both counts are for one rank, not for all, and must describe the same data.");
        }
    }
}
