package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.Communicates.Flow;
import dev.verba.api.hook.Communicates.Form;
import dev.verba.api.hook.Communicates.Side;
import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.ArrayTypes;
import dev.verba.datatype.Type;
import dev.verba.datatype.storage.RowBox;
import dev.verba.engine.collective.Collective;
import dev.verba.engine.collective.CollectiveCall;
import dev.verba.engine.error.Mistake;
import java.util.Arrays;

/** The datatypes of the layers that grids of one shape send to each neighbour, and of the ghost cells that they receive. */
final class Halo {
    private final CartComm cart;
    private final Type item;
    private final int[] shape;
    private final int width;
    private final boolean corners;

    /** For each neighbour 1, or 0 if there is none. */
    private final int[] counts;

    private final Datatype[] layers;
    private final Datatype[] ghosts;

    Halo(CartComm cart, Type item, int[] shape, int width, boolean corners) {
        this.cart = cart;
        this.item = item;
        this.shape = shape;
        this.width = width;
        this.corners = corners;
        int[] neighbours = new int[2 * cart.getTopo().getDimCount()];
        Arrays.setAll(
                neighbours, side -> cart.shift(side / 2, side % 2 == 0 ? -1 : 1).getRankDest());
        counts = new int[neighbours.length];
        layers = new Datatype[neighbours.length];
        ghosts = new Datatype[neighbours.length];
        if (width < 0 || shape.length < neighbours.length / 2) {
            throw new Mistake(
                    width < 0 ? MPI.ERR_ARG : MPI.ERR_DIMS,
                    "The width is " + width + " and the grid's shape " + Arrays.toString(shape) + ". Use a width of 0"
                            + " or more, and at least the communicator's " + neighbours.length / 2 + " dimensions.");
        }
        for (int side = 0; side < neighbours.length; side++) {
            int length = shape[side / 2];
            counts[side] = neighbours[side] < 0 ? 0 : 1;
            if (length < (2L + counts[side]) * width) {
                throw new Mistake(
                        MPI.ERR_DIMS,
                        "Dimension " + side / 2 + " of the grid has " + length + " cells, but a halo of width " + width
                                + " needs that many ghost cells on each side, and as many between them to send. Use a"
                                + " larger grid, or fewer ranks in that dimension.");
            }
        }
        for (int side = 0; side < neighbours.length; side++) {
            int length = shape[side / 2];
            boolean lower = side % 2 == 0;
            layers[side] = slab(side / 2, lower ? width : length - 2 * width);
            ghosts[side] = slab(side / 2, lower ? 0 : length - width);
        }
    }

    /** Corners arrive because a slab takes in the ghost cells of other dimensions, which earlier rounds have filled. */
    private Datatype slab(int dimension, int start) {
        long[] sizes = Arrays.stream(shape).asLongStream().toArray();
        long[] subsizes = sizes.clone();
        long[] starts = new long[sizes.length];
        for (int d = 0; !corners && d < counts.length / 2; d++) {
            starts[d] = width;
            subsizes[d] -= 2L * width;
        }
        starts[dimension] = start;
        subsizes[dimension] = width;
        return Datatype.committed(ArrayTypes.subarray(sizes, subsizes, starts, ArrayTypes.ORDER_C, item), false);
    }

    static Collective kind(boolean corners) {
        return corners ? Collective.HALO : Collective.FACES;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean suits(Type otherItem, int[] otherShape, int otherWidth, boolean otherCorners) {
        return item == otherItem && width == otherWidth && corners == otherCorners && Arrays.equals(shape, otherShape);
    }

    void exchange(Span grid) {
        exchange(cart, grid, counts, layers, ghosts, corners);
    }

    Request start(Span grid) {
        return start(cart, grid, counts, layers, ghosts, corners);
    }

    Prequest persist(Span grid) {
        return persist(cart, grid, counts, layers, ghosts, corners);
    }

    @MpiCall("MPI_Neighbor_alltoallw")
    @Communicates(
            comm = "cart",
            sent = @Side(flow = Flow.NEIGHBOURS, buffer = "grid", count = "counts", type = "layers"),
            received = @Side(flow = Flow.NEIGHBOURS, buffer = "grid", count = "counts", type = "ghosts"))
    private static void exchange(
            CartComm cart, Span grid, int[] counts, Datatype[] layers, Datatype[] ghosts, boolean corners) {
        cart.state().runLocked(comm -> comm.run(open(comm, grid, counts, layers, ghosts, corners)));
    }

    @MpiCall("MPI_Ineighbor_alltoallw")
    @Communicates(
            comm = "cart",
            form = Form.NON_BLOCKING,
            sent = @Side(flow = Flow.NEIGHBOURS, buffer = "grid", count = "counts", type = "layers"),
            received = @Side(flow = Flow.NEIGHBOURS, buffer = "grid", count = "counts", type = "ghosts"))
    private static Request start(
            CartComm cart, Span grid, int[] counts, Datatype[] layers, Datatype[] ghosts, boolean corners) {
        return cart.state()
                .locked(comm ->
                        comm.start(CollectiveCalls.escorted(open(comm, grid, counts, layers, ghosts, corners))));
    }

    @MpiCall("MPI_Neighbor_alltoallw_init")
    @Communicates(
            comm = "cart",
            form = Form.PERSISTENT,
            sent = @Side(flow = Flow.NEIGHBOURS, buffer = "grid", count = "counts", type = "layers"),
            received = @Side(flow = Flow.NEIGHBOURS, buffer = "grid", count = "counts", type = "ghosts"))
    private static Prequest persist(
            CartComm cart, Span grid, int[] counts, Datatype[] layers, Datatype[] ghosts, boolean corners) {
        return cart.state()
                .locked(comm -> CollectiveCalls.persist(comm, open(comm, grid, counts, layers, ghosts, corners)));
    }

    private static CollectiveCall open(
            CommState comm, Span grid, int[] counts, Datatype[] layers, Datatype[] ghosts, boolean corners) {
        CollectiveCall call = comm.collectives().newCall(kind(corners));
        Object memory = grid.memory() instanceof RowBox rows ? rows.checked() : grid.memory();
        call.input().makeRagged(counts.length);
        call.output().makeRagged(counts.length);
        for (int side = 0; side < counts.length; side++) {
            if (counts[side] > 0) {
                call.input().block(side).openAt(memory, grid.offsetBytes(), 1, Datatype.planOf(layers[side]), false);
                call.output().block(side).openAt(memory, grid.offsetBytes(), 1, Datatype.planOf(ghosts[side]), true);
            }
        }
        comm.collectives().halo(call, NeighbourCalls.neighbours(comm).sources());
        return call;
    }
}
