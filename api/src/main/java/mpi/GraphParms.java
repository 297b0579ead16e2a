package mpi;

/** A graph, as {@link Intracomm#createGraph} was given it. */
public final class GraphParms {
    private final int[] index;
    private final int[] edges;

    GraphParms(int[] index, int[] edges) {
        this.index = index;
        this.edges = edges;
    }

    /** {@return the number of nodes} */
    public int getIndexCount() {
        return index.length;
    }

    /** {@return the number of edges of nodes 0 to i together} */
    public int getIndex(int i) {
        return index[i];
    }

    /** {@return the number of edges} */
    public int getEdgeCount() {
        return edges.length;
    }

    /** {@return the node to which an edge leads} */
    public int getEdge(int i) {
        return edges[i];
    }
}
