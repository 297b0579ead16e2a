package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.comm.BalancedFactors;
import dev.verba.engine.comm.Grid;
import dev.verba.engine.comm.Subsets;
import java.util.Objects;

/** A communicator whose ranks form a grid, in row-major order. */
public final class CartComm extends Intracomm implements HaloOperations {
    final Halos halos = new Halos(this);

    CartComm() {}

    private static Grid grid(CommState comm) {
        return (Grid) Objects.requireNonNull(comm.communicator.topology());
    }

    /** The same as {@link #dup}, which is {@code MPI_Comm_dup}. */
    @Override
    public CartComm clone() {
        return dup();
    }

    @Override
    @MpiCall("MPI_Comm_dup")
    @Communicates
    public CartComm dup() throws MPIException {
        return NewComms.dup(this, new CartComm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_dup_with_info")
    @Communicates
    public CartComm dupWithInfo(Info info) throws MPIException {
        return NewComms.dup(this, new CartComm(), info);
    }

    @Override
    @MpiCall("MPI_Comm_idup")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public CartComm iDup() throws MPIException {
        return NewComms.iDup(this, new CartComm(), null);
    }

    @Override
    @MpiCall("MPI_Comm_idup_with_info")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public CartComm iDupWithInfo(Info info) throws MPIException {
        return NewComms.iDup(this, new CartComm(), info);
    }

    /** {@return the grid's shape, and this rank's coordinates} */
    @MpiCall("MPI_Cart_get")
    public CartParms getTopo() throws MPIException {
        return answer(comm ->
                new CartParms(grid(comm).dims, grid(comm).periods, grid(comm).coordinates(comm.communicator.rank())));
    }

    /** {@return the rank at these coordinates, which wrap round in periodic dimensions} */
    @MpiCall("MPI_Cart_rank")
    public int getRank(int[] coords) throws MPIException {
        return answer(comm -> grid(comm).rankAt(coords));
    }

    /** {@return a rank's coordinates} */
    @MpiCall("MPI_Cart_coords")
    public int[] getCoords(int rank) throws MPIException {
        return answer(comm -> {
            comm.peer(rank, "rank", "");
            return grid(comm).coordinates(rank);
        });
    }

    /** {@return this rank's partners when data moves {@code disp} steps up the dimension {@code direction}} */
    @MpiCall("MPI_Cart_shift")
    public ShiftParms shift(int direction, int disp) throws MPIException {
        return answer(comm -> new ShiftParms(
                grid(comm).shifted(comm.communicator.rank(), direction, -(long) disp),
                grid(comm).shifted(comm.communicator.rank(), direction, disp)));
    }

    /** {@return the row, plane or other part through this rank that has only these dimensions} Every rank calls this. */
    @MpiCall("MPI_Cart_sub")
    @Communicates
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return derive(new CartComm(), null, comm -> Subsets.subGrid(comm, grid(state()), remainDims));
    }

    /** {@return the rank that this process would have in such a grid, or {@link MPI#UNDEFINED}} */
    @MpiCall("MPI_Cart_map")
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return answer(comm -> Grid.of(dims, periods, comm.size, MPI.ERR_DIMS).placeOf(comm.communicator));
    }

    /** Replaces the zeros in {@code dims} with descending sizes, as close together as can be, for so many nodes in all. */
    @MpiCall("MPI_Dims_create")
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        LocalCalls.run(_ -> BalancedFactors.fill(nnodes, dims));
    }
}
