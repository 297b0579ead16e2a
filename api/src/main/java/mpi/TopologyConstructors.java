package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.DistributedGraph;
import dev.verba.engine.comm.Graph;
import dev.verba.engine.comm.Grid;
import dev.verba.engine.comm.Subsets;
import dev.verba.engine.comm.VirtualTopology;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The collective calls that make a communicator with a topology. Ranks keep their numbers whatever {@code reorder} says,
 * and those that a grid or graph has no place for get the null communicator.
 */
public sealed interface TopologyConstructors permits Intracomm {
    /** {@return a grid with so many ranks along each dimension, whose ends are joined where it is periodic} */
    @MpiCall("MPI_Cart_create")
    @Communicates
    default CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return layOut(new CartComm(), null, comm -> Grid.of(dims, periods, comm.size(), MPI.ERR_ARG));
    }

    /** {@return a graph in which the neighbours of node i end before {@code edges[index[i]]}} All ranks give the same. */
    @MpiCall("MPI_Graph_create")
    @Communicates
    default GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        return layOut(new GraphComm(), null, comm -> new Graph(index, edges, comm.size()));
    }

    /**
     * {@return a weighted graph of the edges that all ranks give} Any rank may give any edges: {@code degrees[i]} of them
     * lead from {@code sources[i]}, to the next entries of {@code destinations}.
     */
    @MpiCall("MPI_Dist_graph_create")
    @Communicates
    default GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights, Info info, boolean reorder)
            throws MPIException {
        return layOut(
                new GraphComm(), info, comm -> DistributedGraph.gather(comm, sources, degrees, destinations, weights));
    }

    /** {@return a graph without weights of the edges that all ranks give} */
    @MpiCall("MPI_Dist_graph_create")
    @Communicates
    default GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraph(sources, degrees, destinations, null, info, reorder);
    }

    /** {@return a weighted graph in which each rank gives the edges to it and from it} They keep their order. */
    @MpiCall("MPI_Dist_graph_create_adjacent")
    @Communicates
    default GraphComm createDistGraphAdjacent(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destWeights,
            Info info,
            boolean reorder)
            throws MPIException {
        return layOut(
                new GraphComm(),
                info,
                comm -> DistributedGraph.adjacent(comm, sources, sourceWeights, destinations, destWeights));
    }

    /** {@return a graph without weights in which each rank gives the edges to it and from it} They keep their order. */
    @MpiCall("MPI_Dist_graph_create_adjacent")
    @Communicates
    default GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        return createDistGraphAdjacent(sources, null, destinations, null, info, reorder);
    }

    private <C extends Comm> C layOut(C child, @Nullable Info info, Function<Communicator, VirtualTopology> layout) {
        return ((Comm) this).derive(child, info, comm -> Subsets.layOut(comm, layout.apply(comm)));
    }
}
