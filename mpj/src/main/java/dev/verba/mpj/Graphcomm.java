package dev.verba.mpj;

import java.util.stream.IntStream;

/** A communicator whose ranks form a graph. */
public class Graphcomm extends Intracomm {
    Graphcomm() {}

    private mpi.GraphComm graph() {
        return (mpi.GraphComm) core();
    }

    /** {@return the whole graph} */
    public GraphParms Get() throws MPIException {
        mpi.GraphParms whole = graph().getDims();
        GraphParms shown = new GraphParms();
        shown.index =
                IntStream.range(0, whole.getIndexCount()).map(whole::getIndex).toArray();
        shown.edges =
                IntStream.range(0, whole.getEdgeCount()).map(whole::getEdge).toArray();
        return shown;
    }

    /** {@return a rank's neighbours} */
    public int[] Neighbours(int rank) throws MPIException {
        return graph().getNeighbors(rank);
    }

    /** {@return the rank that this process would have in such a graph, or {@code UNDEFINED}} */
    public int Map(int[] index, int[] edges) throws MPIException {
        return Numbers.shownRank(graph().map(index, edges));
    }
}
