package mpi;

/** How a communicator's ranks are laid out. Immutable, so duplicates share it. */
sealed interface Topology permits Grid, Graph, DistributedGraph {
    /** {@return {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#DIST_GRAPH}} */
    int kind();

    /** {@return how many of the parent's ranks have a place in it} */
    int ranksUsed(int available);

    Neighbours neighboursOf(int rank);

    /** {@return the rank that this process gets if the topology is laid over the communicator, or UNDEFINED} */
    default int placeOf(CommState comm) {
        return comm.communicator.rank() < ranksUsed(comm.size) ? comm.communicator.rank() : MPI.UNDEFINED;
    }

    /** Checks that an array has an entry for each of so many things. Longer ones are allowed. */
    static void requireLength(String name, int length, long needed, String things) {
        if (length < needed) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "The array " + name + " has " + length + " entries for " + needed + " " + things
                            + ". Give one each.");
        }
    }
}
