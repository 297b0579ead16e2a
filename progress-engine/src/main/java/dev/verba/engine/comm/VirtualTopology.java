package dev.verba.engine.comm;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;

/** How a communicator's ranks are laid out. Immutable, so duplicates share it. */
public sealed interface VirtualTopology permits Grid, Graph, DistributedGraph {
    /** {@return how many of the parent's ranks have a place in it} */
    int ranksUsed(int available);

    Neighbours neighboursOf(int rank);

    /** {@return the rank that this process gets if the topology is laid over the communicator, or UNDEFINED} */
    default int placeOf(Communicator comm) {
        return comm.rank() < ranksUsed(comm.size()) ? comm.rank() : Subsets.UNDEFINED;
    }

    /** Checks that an array has an entry for each of so many things. Longer ones are allowed. */
    static void requireLength(String name, int length, long needed, String things) {
        if (length < needed) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "The array " + name + " has " + length + " entries for " + needed + " " + things
                            + ". Give one each.");
        }
    }
}
