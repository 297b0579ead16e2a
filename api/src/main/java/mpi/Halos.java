package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.DatatypeException;
import dev.verba.datatype.Type;
import dev.verba.datatype.storage.RowBox;
import dev.verba.engine.error.Mistake;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Checks the grids of one communicator's halo exchanges, and remembers the latest. Like any collective, one thread at a time. */
final class Halos {
    /** Enough for the levels of a multigrid solver, or the fields of a simulation. */
    private static final int REMEMBERED = 64;

    private final CartComm cart;
    private final List<Halo> halos = new ArrayList<>();

    /** A look at every row can cost more than the exchange, so it is taken once. The copy loops check the rows they use. */
    private final List<WeakReference<Object[]>> rectangular = new ArrayList<>();

    Halos(CartComm cart) {
        this.cart = cart;
    }

    Halo find(Span grid, int width, int[] shape, boolean corners) {
        try {
            Type item = Datatype.typeOf(Spans.type(grid));
            int[] sizes = shapeOf(grid, Mistake.requireGiven(shape, MPI.ERR_ARG, "shape"));
            if (grid.memory() instanceof RowBox rows) {
                requireRectangular(rows);
            }
            for (int i = halos.size() - 1; i >= 0; i--) {
                if (halos.get(i).suits(item, sizes, width, corners)) {
                    return halos.get(i);
                }
            }
            return remember(halos, new Halo(cart, item, sizes.clone(), width, corners));
        } catch (Mistake | DatatypeException e) {
            throw refusal(cart, corners, Mistake.from(e));
        }
    }

    /** Tools see a refused exchange as a call that failed. */
    @MpiCall("MPI_Neighbor_alltoallw")
    private static RuntimeException refusal(CartComm cart, boolean corners, Mistake mistake) {
        throw CollectiveCalls.refusal(cart.state(), Halo.kind(corners), mistake);
    }

    private static int[] shapeOf(Span grid, int[] given) {
        int[] shape = given.length == 0 && grid.memory() instanceof RowBox rows ? rows.sizes() : given;
        double items = 1;
        for (int size : shape) {
            items *= size < 0 ? Double.NaN : size;
        }
        if (shape.length == 0 || items != (double) grid.count()) {
            throw new Mistake(
                    MPI.ERR_DIMS,
                    "The span has " + grid.count() + " items, but its shape is " + Arrays.toString(shape)
                            + ". After the width, give its length in each dimension, ghost cells included.");
        }
        return shape;
    }

    private void requireRectangular(RowBox rows) {
        for (int i = rectangular.size() - 1; i >= 0; i--) {
            if (rectangular.get(i).refersTo(rows.array())) {
                return;
            }
        }
        String fault = rows.elements() == 0 ? null : rows.faultWithin(0, rows.elements() * rows.elementBytes());
        if (fault != null) {
            throw new Mistake(MPI.ERR_BUFFER, fault);
        }
        if (rows.isWhole()) {
            remember(rectangular, new WeakReference<>(rows.array()));
        }
    }

    private static <T> T remember(List<T> latest, T item) {
        if (latest.size() == REMEMBERED) {
            latest.removeFirst();
        }
        latest.add(item);
        return item;
    }
}
