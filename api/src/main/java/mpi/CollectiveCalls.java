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
 * Checks the arguments of broadcasts and reductions, and returns calls that are ready to start. It also has the steps that
 * the statements of all collectives share.
 */
final class CollectiveCalls {
    private CollectiveCalls() {}

    static CollectiveCall broadcast(
            CommState comm, @Nullable Object buffer, long offset, long count, Datatype type, int root) {
        CollectiveCall call = comm.collectives().newCall(Collective.BROADCAST);
        if (Roots.standsBy(comm, root)) {
            return Roots.standBy(comm, call);
        }
        boolean isRoot = Roots.isHere(comm, call, root);
        call.output().whole().openAt(buffer, offset, count, Datatype.planOf(type, count), !isRoot);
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
        Plan plan = Datatype.planOf(type, count);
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
        Plan plan = Datatype.planOf(type, count);
        Reduction reduction = reduction(call, op, type);
        comm.collectives()
                .allReduce(call, openOperands(call, input, inputOffset, output, outputOffset, count, plan), reduction);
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
        return call.input().whole().coincidesWith(call.output().whole());
    }

    /** Refuses a call in place on an intercommunicator. */
    static void requireOneGroup(CommState comm) {
        if (comm.communicator.remote() != null) {
            throw new Mistake(
                    MPI.ERR_ARG, "It cannot work in place on an intercommunicator. Pass a send and a receive buffer.");
        }
    }

    /** Between two groups, the two directions may differ. */
    static void requireEqualBlocks(CommState comm, CollectiveCall call) {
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
