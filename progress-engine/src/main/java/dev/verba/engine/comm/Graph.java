package dev.verba.engine.comm;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import java.util.Arrays;

/** A graph topology, of which every rank knows the whole. */
public final class Graph implements VirtualTopology {
    public final int[] index;
    public final int[] edges;

    /** Checks the graph that a program describes, which must fit in so many ranks. */
    public Graph(int[] index, int[] edges, int ranks) {
        this.index = Mistake.requireGiven(index, ErrorClass.ARG, "index").clone();
        if (size() > ranks) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "The graph has " + size() + " nodes, but the communicator's size is " + ranks
                            + ". Use a smaller graph or more ranks.");
        }
        for (int node = 0; node < size(); node++) {
            if (this.index[node] < start(node)) {
                throw new Mistake(
                        ErrorClass.ARG,
                        "index[" + node + "] is " + this.index[node] + ", which is below " + start(node)
                                + ". Give the running total of the nodes' degrees.");
            }
        }
        VirtualTopology.requireLength(
                "edges", Mistake.requireGiven(edges, ErrorClass.ARG, "edges").length, start(size()), "edges");
        this.edges = Arrays.copyOf(edges, start(size()));
        for (int edge : this.edges) {
            if (edge < 0 || edge >= size()) {
                throw new Mistake(ErrorClass.ARG, "An edge leads to node " + edge + ". Use 0 to " + (size() - 1) + ".");
            }
        }
    }

    int size() {
        return index.length;
    }

    private int start(int node) {
        return node == 0 ? 0 : index[node - 1];
    }

    public int[] edgesOf(int node) {
        return Arrays.copyOfRange(edges, start(node), index[node]);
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
