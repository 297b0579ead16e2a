package mpi;

import dev.verba.api.hook.MadeOfCalls;

/**
 * Exchanges the halo of a grid that is divided among the ranks of a Cartesian communicator.
 *
 * <p>Each rank's part of the grid has {@code width} layers of ghost cells on both sides of each of the communicator's
 * dimensions. An exchange fills them with the outermost interior layers of the neighbours. Ghost cells at the edge of a
 * dimension that is not periodic have no neighbour, and so can hold boundary values. The grid may have more dimensions than
 * the communicator: the further ones are not divided, and have no ghost cells.
 *
 * <p>The span of a nested array knows its shape, so {@code cart.exchangeHalo(Span.of(u), 1)} is a whole call. For any other
 * span, give the {@code shape} of its items in row-major order, ghost cells included. Parts may differ in size, as long as
 * the faces of neighbours match. These calls are collective, and tools see each as one {@code MPI_Neighbor_alltoallw}.
 */
@MadeOfCalls
public sealed interface HaloOperations permits CartComm {
    /** Fills all ghost cells, with those of the edges and corners. It takes one round of messages for each dimension. */
    default void exchangeHalo(Span grid, int width, int... shape) throws MPIException {
        ((CartComm) this).halos.find(grid, width, shape, true).exchange(grid);
    }

    /** Starts {@link #exchangeHalo}. Returns its request. Until that completes, the interior may be read. */
    default Request iExchangeHalo(Span grid, int width, int... shape) throws MPIException {
        return ((CartComm) this).halos.find(grid, width, shape, true).start(grid);
    }

    /** {@return a request whose every start does what {@link #exchangeHalo} does} */
    default Prequest exchangeHaloInit(Span grid, int width, int... shape) throws MPIException {
        return ((CartComm) this).halos.find(grid, width, shape, true).persist(grid);
    }

    /**
     * Fills the ghost cells of the faces, and leaves those of the edges and corners alone. That is enough for a stencil with
     * no diagonal points, and takes one round of messages.
     */
    default void exchangeFaces(Span grid, int width, int... shape) throws MPIException {
        ((CartComm) this).halos.find(grid, width, shape, false).exchange(grid);
    }

    /** Starts {@link #exchangeFaces}. Returns its request. Until that completes, the interior may be read. */
    default Request iExchangeFaces(Span grid, int width, int... shape) throws MPIException {
        return ((CartComm) this).halos.find(grid, width, shape, false).start(grid);
    }

    /** {@return a request whose every start does what {@link #exchangeFaces} does} */
    default Prequest exchangeFacesInit(Span grid, int width, int... shape) throws MPIException {
        return ((CartComm) this).halos.find(grid, width, shape, false).persist(grid);
    }
}
