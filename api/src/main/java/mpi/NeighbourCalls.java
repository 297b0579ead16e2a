package mpi;

import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.comm.Neighbours;
import dev.verba.engine.error.Mistake;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of the neighbourhood collectives, and returns calls that are ready to start. */
final class NeighbourCalls {
    private NeighbourCalls() {}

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
        CollectiveCall call = comm.collectives().newCall(Collective.NEIGHBOUR_ALL_GATHER);
        Neighbours around = neighbours(comm);
        openShared(call, around, input, inputOffset, inputCount, inputType);
        Rows.openEqual(call.output(), around.sources().length, output, outputOffset, outputCount, outputType, true);
        prepare(comm, call, around);
        return call;
    }

    static CollectiveCall allGatherv(
            CommState comm, @Nullable Object input, long inputOffset, long inputCount, Datatype inputType, Row output) {
        CollectiveCall call = comm.collectives().newCall(Collective.NEIGHBOUR_ALL_GATHER_V);
        Neighbours around = neighbours(comm);
        openShared(call, around, input, inputOffset, inputCount, inputType);
        output.open(call.output(), around.sources().length, true);
        prepare(comm, call, around);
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
        CollectiveCall call = comm.collectives().newCall(Collective.NEIGHBOUR_ALL_TO_ALL);
        Neighbours around = neighbours(comm);
        Rows.openEqual(call.input(), around.destinations().length, input, inputOffset, inputCount, inputType, false);
        Rows.openEqual(call.output(), around.sources().length, output, outputOffset, outputCount, outputType, true);
        prepare(comm, call, around);
        return call;
    }

    /** The v and the w form differ only in their rows. */
    static CollectiveCall raggedAllToAll(CommState comm, Collective form, Row input, Row output) {
        CollectiveCall call = comm.collectives().newCall(form);
        Neighbours around = neighbours(comm);
        input.open(call.input(), around.destinations().length, false);
        output.open(call.output(), around.sources().length, true);
        prepare(comm, call, around);
        return call;
    }

    /** Opens the one block that goes to every neighbour. A rank that sends to none needs no buffer. */
    private static void openShared(
            CollectiveCall call, Neighbours around, @Nullable Object input, long offset, long count, Datatype type) {
        long sent = around.destinations().length == 0 ? 0 : count;
        call.input().whole().openAt(input, offset, sent, Datatype.planOf(type), false);
    }

    private static Neighbours neighbours(CommState comm) {
        Neighbours around = comm.neighbours;
        if (around == null) {
            throw new Mistake(
                    MPI.ERR_TOPOLOGY,
                    "The communicator has no topology, so no neighbours. Use one from createCart, createGraph or"
                            + " createDistGraph.");
        }
        return around;
    }

    private static void prepare(CommState comm, CollectiveCall call, Neighbours around) {
        comm.collectives().neighbours(call, around.sources(), around.destinations(), around.cartesian());
    }
}
