package mpi;

import java.util.Arrays;

/** A graph topology, of which every rank knows the whole. */
final class Graph implements Topology {
    private final int[] index;
    private final int[] edges;

    /** Checks the graph that a program describes, which must fit in so many ranks. */
    Graph(int[] index, int[] edges, int ranks) {
        this.index = Mistake.requireGiven(index, MPI.ERR_ARG, "index").clone();
        if (size() > ranks) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "The graph has " + size() + " nodes, but the communicator's size is " + ranks
                            + ". Use a smaller graph or more ranks.");
        }
        for (int node = 0; node < size(); node++) {
            if (this.index[node] < start(node)) {
                throw new Mistake(
                        MPI.ERR_ARG,
                        "index[" + node + "] is " + this.index[node] + ", which is below " + start(node)
                                + ". Give the running total of the nodes' degrees.");
            }
        }
        Topology.requireLength(
                "edges", Mistake.requireGiven(edges, MPI.ERR_ARG, "edges").length, start(size()), "edges");
        this.edges = Arrays.copyOf(edges, start(size()));
        for (int edge : this.edges) {
            if (edge < 0 || edge >= size()) {
                throw new Mistake(MPI.ERR_ARG, "An edge leads to node " + edge + ". Use 0 to " + (size() - 1) + ".");
            }
        }
    }

    int size() {
        return index.length;
    }

    private int start(int node) {
        return node == 0 ? 0 : index[node - 1];
    }

    int[] edgesOf(int node) {
        return Arrays.copyOfRange(edges, start(node), index[node]);
    }

    GraphParms parameters() {
        return new GraphParms(index, edges);
    }

    @Override
    public int kind() {
        return MPI.GRAPH;
    }

    @Override
    public int ranksUsed(int available) {
        return size();
    }

    @Override
    public Neighbours neighboursOf(int rank) {
        int[] ranks = edgesOf(rank);
        return new Neighbours(ranks, ranks, false);
    }
}
