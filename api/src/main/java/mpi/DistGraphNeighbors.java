package mpi;

/** This rank's edges in a distributed graph, in the order that neighbourhood collectives use. */
public final class DistGraphNeighbors {
    private final int[] sources;
    private final int[] sourceWeights;
    private final int[] destinations;
    private final int[] destWeights;
    private final boolean weighted;

    DistGraphNeighbors(int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, boolean weighted) {
        this.sources = sources;
        this.sourceWeights = sourceWeights;
        this.destinations = destinations;
        this.destWeights = destWeights;
        this.weighted = weighted;
    }

    /** {@return the number of edges to this rank} */
    public int getInDegree() {
        return sources.length;
    }

    /** {@return the number of edges from this rank} */
    public int getOutDegree() {
        return destinations.length;
    }

    /** {@return whether the graph was made with weights; if not, each is 1} */
    public boolean isWeighted() {
        return weighted;
    }

    /** {@return the rank from which an incoming edge leads} */
    public int getSource(int i) {
        return sources[i];
    }

    /** {@return an incoming edge's weight} */
    public int getSourceWeight(int i) {
        return sourceWeights[i];
    }

    /** {@return the rank to which an outgoing edge leads} */
    public int getDestination(int i) {
        return destinations[i];
    }

    /** {@return an outgoing edge's weight} */
    public int getDestinationWeight(int i) {
        return destWeights[i];
    }
}
