package mpi;

import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.comm.Neighbours;
import dev.verba.engine.error.Mistake;
import org.jspecify.annotations.Nullable;

/** The steps that the statements of the neighbourhood collectives share. */
final class NeighbourCalls {
    private NeighbourCalls() {}

    /** Opens the one block that goes to every neighbour. A rank that sends to none needs no buffer. */
    static void openShared(
            CollectiveCall call, Neighbours around, @Nullable Object input, long offset, long count, Datatype type) {
        long sent = around.destinations().length == 0 ? 0 : count;
        call.input().whole().openAt(input, offset, sent, Datatype.planOf(type, sent), false);
    }

    static Neighbours neighbours(CommState comm) {
        Neighbours around = comm.neighbours;
        if (around == null) {
            throw new Mistake(
                    MPI.ERR_TOPOLOGY,
                    "The communicator has no topology, so no neighbours. Use one from createCart, createGraph or"
                            + " createDistGraph.");
        }
        return around;
    }

    static void prepare(CommState comm, CollectiveCall call, Neighbours around) {
        comm.collectives().neighbours(call, around.sources(), around.destinations(), around.cartesian());
    }
}
