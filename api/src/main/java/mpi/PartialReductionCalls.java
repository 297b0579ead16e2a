package mpi;

import dev.verba.datatype.Plan;
import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of the reductions that give each rank a different result, and returns calls that are ready to
 * start. A null input means in place.
 */
final class PartialReductionCalls {
    private PartialReductionCalls() {}

    static CollectiveCall reduceScatter(
            CommState comm,
            @Nullable Object input,
            long inputOffset,
            @Nullable Object output,
            long outputOffset,
            long @Nullable [] given,
            Datatype type,
            Op op) {
        CollectiveCall call = comm.collectives().newCall(Collective.REDUCE_SCATTER);
        long[] counts = Rows.checkedCounts(given, comm.size);
        Plan plan = Datatype.planOf(type, Rows.total(counts, comm.size));
        Rows.openPacked(
                call.input(),
                comm.size,
                input != null ? input : output,
                input != null ? inputOffset : outputOffset,
                counts,
                plan,
                input == null);
        call.output().whole().openAt(output, outputOffset, counts[comm.communicator.rank()], plan, true);
        return scatter(comm, call, input == null, type, op);
    }

    static CollectiveCall reduceScatterBlock(
            CommState comm,
            @Nullable Object input,
            long inputOffset,
            @Nullable Object output,
            long outputOffset,
            long count,
            Datatype type,
            Op op) {
        CollectiveCall call = comm.collectives().newCall(Collective.REDUCE_SCATTER_BLOCK);
        Rows.openEqual(
                call.input(),
                comm.size,
                input != null ? input : output,
                input != null ? inputOffset : outputOffset,
                count,
                type,
                input == null);
        call.output().whole().openAt(output, outputOffset, count, Datatype.planOf(type, count), true);
        return scatter(comm, call, input == null, type, op);
    }

    private static CollectiveCall scatter(CommState comm, CollectiveCall call, boolean inPlace, Datatype type, Op op) {
        if (inPlace && call.input().whole().length() > 0) {
            CollectiveCalls.requireOneGroup(comm);
        }
        comm.collectives().reduceScatter(call, inPlace, CollectiveCalls.reduction(call, op, type));
        return call;
    }

    static CollectiveCall scan(
            CommState comm,
            @Nullable Object input,
            long inputOffset,
            @Nullable Object output,
            long outputOffset,
            long count,
            Datatype type,
            Op op) {
        CollectiveCall call = comm.collectives().newCall(Collective.SCAN);
        boolean inPlace = CollectiveCalls.openOperands(
                call, input, inputOffset, output, outputOffset, count, Datatype.planOf(type, count));
        comm.collectives().scan(call, inPlace, CollectiveCalls.reduction(call, op, type));
        return call;
    }

    static CollectiveCall exScan(
            CommState comm,
            @Nullable Object input,
            long inputOffset,
            @Nullable Object output,
            long outputOffset,
            long count,
            Datatype type,
            Op op) {
        CollectiveCall call = comm.collectives().newCall(Collective.EXCLUSIVE_SCAN);
        Plan plan = Datatype.planOf(type, count);
        boolean inPlace = false;
        if (comm.communicator.rank() == 0) {
            call.input()
                    .whole()
                    .openAt(
                            input != null ? input : output,
                            input != null ? inputOffset : outputOffset,
                            count,
                            plan,
                            false);
        } else {
            inPlace = CollectiveCalls.openOperands(call, input, inputOffset, output, outputOffset, count, plan);
        }
        comm.collectives().scan(call, inPlace, CollectiveCalls.reduction(call, op, type));
        return call;
    }
}
