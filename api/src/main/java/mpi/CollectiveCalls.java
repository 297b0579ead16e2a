package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Reduction;
import dev.verba.datatype.UserReduction;
import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.HeldBack;
import dev.verba.engine.progress.Interposer;
import dev.verba.engine.progress.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Checks the arguments of the collectives with equal counts, and returns calls that are ready to start. The others are
 * in {@link GatherScatterCalls}, {@link RaggedCalls}, {@link PartialReductionCalls} and {@link NeighbourCalls}.
 */
final class CollectiveCalls {
    private CollectiveCalls() {}

    static CollectiveCall barrier(CommState comm) {
        CollectiveCall call = comm.collectives().newCall(Collective.BARRIER);
        comm.collectives().barrier(call);
        return call;
    }

    static CollectiveCall broadcast(
            CommState comm, @Nullable Object buffer, long offset, long count, Datatype type, int root) {
        CollectiveCall call = comm.collectives().newCall(Collective.BROADCAST);
        if (Roots.standsBy(comm, root)) {
            return Roots.standBy(comm, call);
        }
        boolean isRoot = Roots.isHere(comm, call, root);
        call.output().whole().openAt(buffer, offset, count, Datatype.planOf(type), !isRoot);
        comm.collectives().broadcast(call, Roots.inEngine(root));
        return call;
    }

    static CollectiveCall reduce(
            CommState comm,
            @Nullable Object input,
            long inputOffset,
            @Nullable Object output,
            long outputOffset,
            long count,
            Datatype type,
            Op op,
            int root) {
        CollectiveCall call = comm.collectives().newCall(Collective.REDUCE);
        if (Roots.standsBy(comm, root)) {
            return Roots.standBy(comm, call);
        }
        boolean isRoot = Roots.isHere(comm, call, root);
        Plan plan = Datatype.planOf(type);
        Reduction reduction = reduction(call, op, type);
        boolean inPlace = false;
        if (isRoot) {
            inPlace =
                    openOperands(call, root == MPI.ROOT ? null : input, inputOffset, output, outputOffset, count, plan);
        } else {
            call.input()
                    .whole()
                    .openAt(
                            input != null ? input : output,
                            input != null ? inputOffset : outputOffset,
                            count,
                            plan,
                            false);
        }
        comm.collectives().reduce(call, inPlace, reduction, Roots.inEngine(root));
        return call;
    }

    static CollectiveCall allReduce(
            CommState comm,
            @Nullable Object input,
            long inputOffset,
            @Nullable Object output,
            long outputOffset,
            long count,
            Datatype type,
            Op op) {
        CollectiveCall call = comm.collectives().newCall(Collective.ALL_REDUCE);
        if (input == null && count > 0) {
            requireOneGroup(comm);
        }
        Plan plan = Datatype.planOf(type);
        Reduction reduction = reduction(call, op, type);
        comm.collectives()
                .allReduce(call, openOperands(call, input, inputOffset, output, outputOffset, count, plan), reduction);
        return call;
    }

    static CollectiveCall allGather(
            CommState comm,
            @Nullable Object input,
            long inputOffset,
            long inputCount,
            Datatype inputType,
            @Nullable Object output,
            long outputOffset,
            long outputCount,
            Datatype outputType) {
        CollectiveCall call = comm.collectives().newCall(Collective.ALL_GATHER);
        call.input().whole().openAt(input, inputOffset, inputCount, Datatype.planOf(inputType), false);
        Rows.openEqual(call.output(), comm.peerCount, output, outputOffset, outputCount, outputType, true);
        requireEqualBlocks(comm, call);
        comm.collectives().allGather(call, false);
        return call;
    }

    static CollectiveCall allGatherInPlace(
            CommState comm, @Nullable Object buffer, long offset, long count, Datatype type) {
        CollectiveCall call = comm.collectives().newCall(Collective.ALL_GATHER);
        requireOneGroup(comm);
        Rows.openEqual(call.output(), comm.size, buffer, offset, count, type, true);
        comm.collectives().allGather(call, true);
        return call;
    }

    static CollectiveCall allToAll(
            CommState comm,
            @Nullable Object input,
            long inputOffset,
            long inputCount,
            Datatype inputType,
            @Nullable Object output,
            long outputOffset,
            long outputCount,
            Datatype outputType) {
        CollectiveCall call = comm.collectives().newCall(Collective.ALL_TO_ALL);
        Rows.openEqual(call.input(), comm.peerCount, input, inputOffset, inputCount, inputType, false);
        Rows.openEqual(call.output(), comm.peerCount, output, outputOffset, outputCount, outputType, true);
        requireEqualBlocks(comm, call);
        comm.collectives().allToAll(call, false);
        return call;
    }

    static CollectiveCall allToAllInPlace(
            CommState comm, @Nullable Object buffer, long offset, long count, Datatype type) {
        CollectiveCall call = comm.collectives().newCall(Collective.ALL_TO_ALL);
        requireOneGroup(comm);
        Rows.openEqual(call.output(), comm.size, buffer, offset, count, type, true);
        comm.collectives().allToAll(call, true);
        return call;
    }

    /** {@return the operation of a call that has a request, which a tool may hold back} */
    static Operation escorted(CollectiveCall call) {
        Interposer escort = Hook.escort();
        return escort == null ? call : new HeldBack(call, escort);
    }

    static Prequest persist(CommState comm, CollectiveCall call) {
        Operation operation = escorted(call);
        comm.collectives().persist(call);
        return new Prequest(comm, operation);
    }

    /** {@return what a call is to throw whose spans were refused outside the engine} Its kind must learn of that. */
    static RuntimeException refusal(CommState comm, Collective kind, Mistake mistake) {
        var _ = comm.locked(_ -> comm.collectives().newCall(kind));
        return comm.raise(mistake);
    }

    static Reduction reduction(CollectiveCall call, Op op, Datatype type) {
        Reduction reduction = Op.reductionOf(op, type);
        if (reduction instanceof UserReduction) {
            call.noteUsersCode();
        }
        return reduction;
    }

    /** {@return whether the reduction is in place: it has no input buffer, or the same one twice} */
    static boolean openOperands(
            CollectiveCall call,
            @Nullable Object input,
            long inputOffset,
            @Nullable Object output,
            long outputOffset,
            long count,
            Plan plan) {
        call.output().whole().openAt(output, outputOffset, count, plan, true);
        if (input == null) {
            return true;
        }
        call.input().whole().openAt(input, inputOffset, count, plan, false);
        return call.input().whole().hasSameStart(call.output().whole());
    }

    /** Refuses a call in place on an intercommunicator. */
    static void requireOneGroup(CommState comm) {
        if (comm.communicator.remote() != null) {
            throw new Mistake(
                    MPI.ERR_ARG, "It cannot work in place on an intercommunicator. Pass a send and a receive buffer.");
        }
    }

    /** Between two groups, the two directions may differ. */
    private static void requireEqualBlocks(CommState comm, CollectiveCall call) {
        long sentBytes = call.input().blockBytes(0);
        long receivedBytes = call.output().blockBytes(0);
        if (sentBytes != receivedBytes && comm.communicator.remote() == null) {
            throw new Mistake(
                    sentBytes > receivedBytes ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT,
                    "It sends " + sentBytes + " bytes to each rank, but receives " + receivedBytes
                            + " from each. Both counts are for one rank, not for all, and must describe the same data.");
        }
    }
}
