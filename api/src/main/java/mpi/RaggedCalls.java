package mpi;

import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of the all-gathers and all-to-alls whose blocks differ, and returns calls ready to start. */
final class RaggedCalls {
    private RaggedCalls() {}

    static CollectiveCall allGatherv(
            CommState comm,
            @Nullable Object input,
            long inputCount,
            Datatype inputType,
            @Nullable Object output,
            int[] outputCounts,
            int[] outputDisplacements,
            Datatype outputType) {
        CollectiveCall call = CollectiveCalls.newCall(comm);
        call.input().whole().open(input, inputCount, Datatype.planOf(inputType), false);
        Rows.openRagged(call.output(), comm.peerCount, output, outputCounts, outputDisplacements, outputType, true);
        comm.collectives().allGather(call, Collective.ALL_GATHER_V, false);
        return call;
    }

    static CollectiveCall allGathervInPlace(
            CommState comm,
            @Nullable Object output,
            int[] outputCounts,
            int[] outputDisplacements,
            Datatype outputType) {
        CollectiveCalls.requireOneGroup(comm);
        CollectiveCall call = CollectiveCalls.newCall(comm);
        Rows.openRagged(call.output(), comm.size, output, outputCounts, outputDisplacements, outputType, true);
        comm.collectives().allGather(call, Collective.ALL_GATHER_V, true);
        return call;
    }

    static CollectiveCall allToAllv(
            CommState comm,
            @Nullable Object input,
            int[] inputCounts,
            int[] inputDisplacements,
            Datatype inputType,
            @Nullable Object output,
            int[] outputCounts,
            int[] outputDisplacements,
            Datatype outputType) {
        CollectiveCall call = CollectiveCalls.newCall(comm);
        Rows.openRagged(call.input(), comm.peerCount, input, inputCounts, inputDisplacements, inputType, false);
        Rows.openRagged(call.output(), comm.peerCount, output, outputCounts, outputDisplacements, outputType, true);
        comm.collectives().allToAll(call, Collective.ALL_TO_ALL_V, false);
        return call;
    }

    static CollectiveCall allToAllvInPlace(
            CommState comm,
            @Nullable Object output,
            int[] outputCounts,
            int[] outputDisplacements,
            Datatype outputType) {
        CollectiveCalls.requireOneGroup(comm);
        CollectiveCall call = CollectiveCalls.newCall(comm);
        Rows.openRagged(call.output(), comm.size, output, outputCounts, outputDisplacements, outputType, true);
        comm.collectives().allToAll(call, Collective.ALL_TO_ALL_V, true);
        return call;
    }

    static CollectiveCall allToAllw(
            CommState comm,
            @Nullable Object input,
            int[] inputCounts,
            int[] inputDisplacements,
            Datatype[] inputTypes,
            @Nullable Object output,
            int[] outputCounts,
            int[] outputDisplacements,
            Datatype[] outputTypes) {
        CollectiveCall call = CollectiveCalls.newCall(comm);
        Rows.openMixed(call.input(), comm.peerCount, input, inputCounts, inputDisplacements, inputTypes, false);
        Rows.openMixed(call.output(), comm.peerCount, output, outputCounts, outputDisplacements, outputTypes, true);
        comm.collectives().allToAll(call, Collective.ALL_TO_ALL_W, false);
        return call;
    }

    static CollectiveCall allToAllwInPlace(
            CommState comm,
            @Nullable Object output,
            int[] outputCounts,
            int[] outputDisplacements,
            Datatype[] outputTypes) {
        CollectiveCalls.requireOneGroup(comm);
        CollectiveCall call = CollectiveCalls.newCall(comm);
        Rows.openMixed(call.output(), comm.size, output, outputCounts, outputDisplacements, outputTypes, true);
        comm.collectives().allToAll(call, Collective.ALL_TO_ALL_W, true);
        return call;
    }
}
