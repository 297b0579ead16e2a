package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.comm.DistributedGraph;
import dev.verba.engine.comm.Graph;
import dev.verba.engine.comm.Neighbours;
import dev.verba.engine.error.Mistake;

/** A communicator whose ranks form a graph: one that every rank knows, or a distributed one. */
public final class GraphComm extends Intracomm {
    GraphComm() {}

    private static Graph graph(CommState comm) {
        if (comm.communicator.topology() instanceof Graph graph) {
            return graph;
        }
        throw new Mistake(
                MPI.ERR_TOPOLOGY,
                "The graph is distributed, so a rank knows only its own edges. Use getDistGraphNeighbors.");
    }

    /** The same as {@link #dup}, which is {@code MPI_Comm_dup}. */
    @Override
    public GraphComm clone() {
        return dup();
    }

    @Override
    @MpiCall("MPI_Comm_dup")
    @Communicates
    public GraphComm dup() throws MPIException {
        return NewComms.dup(this, new GraphComm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_dup_with_info")
    @Communicates
    public GraphComm dupWithInfo(Info info) throws MPIException {
        return NewComms.dup(this, new GraphComm(), info);
    }

    @Override
    @MpiCall("MPI_Comm_idup")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public GraphComm iDup() throws MPIException {
        return NewComms.iDup(this, new GraphComm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_idup_with_info")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public GraphComm iDupWithInfo(Info info) throws MPIException {
        return NewComms.iDup(this, new GraphComm(), info);
    }

    /** {@return the whole graph, which must not be distributed} */
    @MpiCall("MPI_Graph_get")
    public GraphParms getDims() throws MPIException {
        return answer(comm -> new GraphParms(graph(comm).index, graph(comm).edges));
    }

    /** {@return a rank's neighbours, in a graph that is not distributed} */
    @MpiCall("MPI_Graph_neighbors")
    public int[] getNeighbors(int rank) throws MPIException {
        return answer(comm -> {
            Graph graph = graph(comm);
            comm.peer(rank, "rank", "");
            return graph.edgesOf(rank);
        });
    }

    /** {@return this rank's edges in a distributed graph} */
    @MpiCall("MPI_Dist_graph_neighbors")
    public DistGraphNeighbors getDistGraphNeighbors() throws MPIException {
        return answer(comm -> {
            if (comm.communicator.topology() instanceof DistributedGraph graph) {
                Neighbours ends = graph.neighboursOf(comm.communicator.rank());
                return new DistGraphNeighbors(
                        ends.sources(), graph.sourceWeights, ends.destinations(), graph.destWeights, graph.weighted);
            }
            throw new Mistake(MPI.ERR_TOPOLOGY, "The graph is not a distributed one. Use getNeighbors.");
        });
    }

    /** {@return the rank that this process would have in such a graph, or {@link MPI#UNDEFINED}} */
    @MpiCall("MPI_Graph_map")
    public int map(int[] index, int[] edges) throws MPIException {
        return answer(comm -> new Graph(index, edges, comm.size).placeOf(comm.communicator));
    }
}
