package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HaloTest {
    /** One rank's part of a grid whose cells hold their own place. Parts grow with their coordinates. */
    private static final class Part {
        final CartParms topology;
        final int width;
        final int[] shape;

        Part(CartComm cart, int width, int furtherDimensions) {
            this.topology = cart.getTopo();
            this.width = width;
            int divided = topology.getDimCount();
            shape = Ints.array(divided + furtherDimensions, d -> d < divided ? 3 * width + topology.getCoord(d) : 2);
        }

        int before(int coordinate) {
            return coordinate * width + coordinate * (coordinate - 1) / 2;
        }

        /** Cells that are ghosts in more than so many dimensions are -1. Boundary cells belong to the part beside them. */
        int[] values(int ghostDimensions, boolean withBoundary) {
            return Ints.array(Arrays.stream(shape).reduce(1, Math::multiplyExact), cell -> {
                int value = 0;
                int received = 0;
                int boundaries = 0;
                for (int d = shape.length - 1, rest = cell; d >= 0; rest /= shape[d--]) {
                    int place = rest % shape[d];
                    if (d < topology.getDimCount()) {
                        boolean ghost = place < width || place >= shape[d] - width;
                        int total = before(topology.getDim(d));
                        place += before(topology.getCoord(d)) - width;
                        boolean boundary = !topology.getPeriod(d) && (place < 0 || place >= total);
                        boundaries += boundary ? 1 : 0;
                        received += ghost && !boundary ? 1 : 0;
                        place = width + (boundary ? place : Math.floorMod(place, total));
                    }
                    value = 50 * value + place;
                }
                return received > ghostDimensions || (received > 0 && boundaries > 0 && !withBoundary) ? -1 : value;
            });
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 6})
    void ghostCellsGetTheirOwnersValuesInEveryForm(int ranks) {
        Cluster.simulated(ranks).seeds(2).run(world -> {
            SplittableRandom random = new SplittableRandom(ranks);
            for (int trial = 0; trial < 18; trial++) {
                int[] dims = new int[1 + trial % 3];
                CartComm.createDims(ranks, dims);
                boolean[] periods = new boolean[dims.length];
                for (int d = 0; d < dims.length; d++) {
                    periods[d] = random.nextInt(3) > 0;
                }
                try (CartComm cart = world.createCart(dims, periods, false)) {
                    Part part = new Part(cart, 1 + random.nextInt(2), dims.length == 1 ? 1 : random.nextInt(2));
                    for (boolean nested : new boolean[] {true, false}) {
                        check(cart, part, nested, trial / 3);
                    }
                }
            }
        });
    }

    private static void check(CartComm cart, Part part, boolean nested, int form) {
        int[] values = part.values(0, false);
        Span grid = nested
                ? Span.of((Object[]) Array.newInstance(int.class, part.shape))
                : Span.of(new int[values.length + 3], 3, values.length);
        int[] shape = nested ? new int[0] : part.shape;
        MPI.COMM_SELF.sendRecv(Span.of(values), 0, 0, grid, 0, 0);
        switch (form) {
            case 0 -> cart.exchangeHalo(grid, part.width, shape);
            case 1 -> cart.iExchangeHalo(grid, part.width, shape).waitFor();
            case 2 -> runTwice(cart.exchangeHaloInit(grid, part.width, shape));
            case 3 -> cart.exchangeFaces(grid, part.width, shape);
            case 4 -> cart.iExchangeFaces(grid, part.width, shape).waitFor();
            default -> runTwice(cart.exchangeFacesInit(grid, part.width, shape));
        }
        MPI.COMM_SELF.sendRecv(grid, 0, 0, Span.of(values), 0, 0);
        assertArrayEquals(part.values(form < 3 ? 3 : 1, form < 3), values, "form " + form);
    }

    private static void runTwice(Prequest request) {
        for (int i = 0; i < 2; i++) {
            request.start();
            request.waitFor();
        }
        request.free();
    }

    @Test
    void mistakesAreNamed() {
        Cluster.simulated(2).seeds(1).run(world -> {
            CartComm cart = world.createCart(new int[] {2, 1}, new boolean[] {true, false}, false);
            double[][] ragged = new double[7][4];
            ragged[3] = new double[3];
            expect(MPI.ERR_BUFFER, () -> cart.exchangeHalo(Span.of(ragged), 1), "exchangeHalo", "row [3] has length 3");
            expect(MPI.ERR_DIMS, () -> cart.exchangeHalo(Span.of(new int[16]), 1), "16 items", "shape");
            expect(MPI.ERR_DIMS, () -> cart.exchangeHalo(Span.of(new int[16]), 1, 4, 5), "[4, 5]");
            expect(MPI.ERR_DIMS, () -> cart.exchangeHalo(Span.of(new int[16]), 1, 16), "2 dimensions");
            expect(MPI.ERR_DIMS, () -> cart.exchangeFaces(Span.of(new int[5][9]), 2), "Dimension 0", "5 cells");
            expect(MPI.ERR_ARG, () -> cart.exchangeFaces(Span.of(new int[5][9]), -1), "width is -1");
            expect(MPI.ERR_BUFFER, () -> cart.exchangeFaces(null, 1), "null");
            int rank = cart.getRank();
            expect(
                    rank == 0 ? MPI.ERR_TRUNCATE : MPI.ERR_COUNT,
                    () -> cart.exchangeFaces(Span.of(new int[3][4 + rank]), 1));
        });
    }

    @Test
    void aRowThatIsReplacedLaterEndsTheJobWithItsName() {
        Errors.expectAbort(
                MPI.ERR_OTHER,
                Cluster.simulated(2).seeds(1),
                world -> {
                    CartComm cart = world.createCart(new int[] {1, 2}, new boolean[] {true, true}, false);
                    double[][] grid = new double[7][4];
                    cart.exchangeHalo(Span.of(grid), 1);
                    grid[3] = new double[5];
                    cart.exchangeHalo(Span.of(grid), 1);
                },
                "row [3] has length 5");
    }
}
