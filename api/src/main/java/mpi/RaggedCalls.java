package mpi;

import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of the all-gathers and all-to-alls whose blocks differ, and returns calls ready to start. */
final class RaggedCalls {
    private RaggedCalls() {}

    static CollectiveCall allGatherv(
            CommState comm, @Nullable Object input, long inputOffset, long inputCount, Datatype inputType, Row output) {
        CollectiveCall call = comm.collectives().newCall(Collective.ALL_GATHER_V);
        call.input().whole().openAt(input, inputOffset, inputCount, Datatype.planOf(inputType), false);
        output.open(call.output(), comm.peerCount, true);
        comm.collectives().allGather(call, false);
        return call;
    }

    static CollectiveCall allGathervInPlace(CommState comm, Row output) {
        CollectiveCall call = comm.collectives().newCall(Collective.ALL_GATHER_V);
        CollectiveCalls.requireOneGroup(comm);
        output.open(call.output(), comm.size, true);
        comm.collectives().allGather(call, true);
        return call;
    }

    /** The v and the w form differ only in their rows. */
    static CollectiveCall allToAll(CommState comm, Collective form, Row input, Row output) {
        CollectiveCall call = comm.collectives().newCall(form);
        input.open(call.input(), comm.peerCount, false);
        output.open(call.output(), comm.peerCount, true);
        comm.collectives().allToAll(call, false);
        return call;
    }

    static CollectiveCall allToAllInPlace(CommState comm, Collective form, Row output) {
        CollectiveCall call = comm.collectives().newCall(form);
        CollectiveCalls.requireOneGroup(comm);
        output.open(call.output(), comm.size, true);
        comm.collectives().allToAll(call, true);
        return call;
    }
}
