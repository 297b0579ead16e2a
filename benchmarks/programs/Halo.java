package programs;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.LongConsumer;
import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import mpi.Request;
import mpi.ShiftParms;
import mpi.Span;
import timing.Spread;
import timing.Stopwatch;

/** Exchanges one layer of a periodic grid's halo in several ways, which take turns. */
public final class Halo {
    private static final Stopwatch STOPWATCH = new Stopwatch(0.25, 0.005, 15);

    private final CartComm cart;
    private final int[] shape;
    private final boolean corners;
    private final double[] flat;
    private final Object[] nested;

    /** By side: 2d is the lower side of dimension d, and 2d + 1 the upper. */
    private final int[] peers;

    private final Datatype[] layers;
    private final Datatype[] ghosts;
    private final double[][] buffers;

    private Halo(CartComm cart, int[] shape, boolean corners) {
        this.cart = cart;
        this.shape = shape;
        this.corners = corners;
        flat = new double[Arrays.stream(shape).reduce(1, Math::multiplyExact)];
        nested = (Object[]) Array.newInstance(double.class, shape);
        peers = new int[2 * shape.length];
        layers = new Datatype[peers.length];
        ghosts = new Datatype[peers.length];
        buffers = new double[2 * peers.length][];
        for (int side = 0; side < peers.length; side++) {
            ShiftParms shift = cart.shift(side / 2, 1);
            peers[side] = side % 2 == 0 ? shift.getRankSource() : shift.getRankDest();
            layers[side] = slab(side / 2, layerAt(side));
            ghosts[side] = slab(side / 2, ghostAt(side));
            buffers[2 * side] = new double[layers[side].getSize()];
            buffers[2 * side + 1] = new double[layers[side].getSize()];
        }
    }

    public static void main(String[] args) {
        List<String> shapes =
                args.length > 0 ? List.of(args) : List.of("32x32", "1000x1000", "16x16x16", "50x60x70", "128x128x128");
        MPI.run(args, world -> {
            print(String.format(
                    Locale.ROOT,
                    "%-12s %-8s %15s   as ratios: %6s %18s %14s %16s",
                    "interior",
                    "ghosts",
                    "datatypes, flat",
                    "call, flat",
                    "datatypes, nested",
                    "call, nested",
                    "packed, nested"));
            for (String interior : shapes) {
                int[] shape = Arrays.stream(interior.split("x", -1))
                        .mapToInt(size -> Integer.parseInt(size) + 2)
                        .toArray();
                int[] dims = new int[shape.length];
                boolean[] periods = new boolean[shape.length];
                Arrays.fill(periods, true);
                CartComm.createDims(world.getSize(), dims);
                try (CartComm cart = world.createCart(dims, periods, false)) {
                    new Halo(cart, shape, false).compare(interior);
                    new Halo(cart, shape, true).compare(interior);
                }
            }
        });
    }

    private void compare(String interior) {
        List<Runnable> ways = List.of(
                () -> withDatatypes(flat),
                () -> inOneCall(Span.of(flat), shape),
                () -> withDatatypes(Span.of(nested).memory()),
                () -> inOneCall(Span.of(nested)),
                this::packedByHand);
        double[] expected = null;
        for (int way = 0; way < ways.size(); way++) {
            Arrays.setAll(flat, i -> i + cart.getRank() / 8.0);
            copy(Span.of(flat), Span.of(nested));
            ways.get(way).run();
            if (way >= 2) {
                copy(Span.of(nested), Span.of(flat));
            }
            expected = expected == null ? flat.clone() : expected;
            if (!Arrays.equals(expected, flat)) {
                throw new IllegalStateException("Way " + way + " gives another grid than the datatypes.");
            }
        }
        List<LongConsumer> runs = ways.stream().map(Stopwatch::repeating).toList();
        long[] steps = runs.stream().mapToLong(STOPWATCH::warmUp).toArray();
        double[][] times = new double[ways.size()][STOPWATCH.batches()];
        for (int batch = 0; batch < STOPWATCH.batches(); batch++) {
            for (int way = 0; way < ways.size(); way++) {
                double micros = Stopwatch.seconds(runs.get(way), steps[way]) * 1e6 / (double) steps[way];
                times[way][batch] = way == 0 ? micros : micros / times[0][batch];
            }
        }
        double[] medians =
                Arrays.stream(times).mapToDouble(way -> Spread.of(way).median()).toArray();
        print(String.format(
                Locale.ROOT,
                "%-12s %-8s %12.2f us %24.2f %18.2f %14.2f %16.2f",
                interior,
                corners ? "all" : "faces",
                medians[0],
                medians[1],
                medians[2],
                medians[3],
                medians[4]));
    }

    private void inOneCall(Span grid, int... sizes) {
        if (corners) {
            cart.exchangeHalo(grid, 1, sizes);
        } else {
            cart.exchangeFaces(grid, 1, sizes);
        }
    }

    private void withDatatypes(Object grid) {
        int together = corners ? 2 : peers.length;
        Request[] requests = new Request[2 * together];
        for (int first = 0; first < peers.length; first += together) {
            for (int i = 0; i < together; i++) {
                requests[i] = cart.iRecv(Span.of(grid, 1, ghosts[first + i]), peers[first + i], (first + i) ^ 1);
            }
            for (int i = 0; i < together; i++) {
                requests[together + i] = cart.iSend(Span.of(grid, 1, layers[first + i]), peers[first + i], first + i);
            }
            Request.waitAll(requests);
        }
    }

    private void packedByHand() {
        int together = corners ? 2 : peers.length;
        Request[] requests = new Request[2 * together];
        for (int first = 0; first < peers.length; first += together) {
            for (int i = 0, side = first; i < together; i++, side++) {
                requests[i] = cart.iRecv(Span.of(buffers[2 * side + 1]), peers[side], side ^ 1);
            }
            for (int i = 0, side = first; i < together; i++, side++) {
                move(nested, 0, side / 2, layerAt(side), buffers[2 * side], 0, true);
                requests[together + i] = cart.iSend(Span.of(buffers[2 * side]), peers[side], side);
            }
            Request.waitAll(requests);
            for (int side = first; side < first + together; side++) {
                move(nested, 0, side / 2, ghostAt(side), buffers[2 * side + 1], 0, false);
            }
        }
    }

    /** Packs or unpacks the layer at an index of a dimension. {@return the place in the buffer after it} */
    private int move(Object[] array, int depth, int dimension, int index, double[] buffer, int place, boolean packing) {
        int margin = corners ? 0 : 1;
        int from = depth == dimension ? index : margin;
        int to = depth == dimension ? index + 1 : array.length - margin;
        int length = shape[shape.length - 1] - 2 * margin;
        if (!(array instanceof double[][] rows)) {
            for (int i = from; i < to; i++) {
                place = move((Object[]) array[i], depth + 1, dimension, index, buffer, place, packing);
            }
        } else if (dimension > depth && packing) {
            for (int i = from; i < to; i++) {
                buffer[place++] = rows[i][index];
            }
        } else if (dimension > depth) {
            for (int i = from; i < to; i++) {
                rows[i][index] = buffer[place++];
            }
        } else {
            for (int i = from; i < to; i++, place += length) {
                if (packing) {
                    System.arraycopy(rows[i], margin, buffer, place, length);
                } else {
                    System.arraycopy(buffer, place, rows[i], margin, length);
                }
            }
        }
        return place;
    }

    private int layerAt(int side) {
        return side % 2 == 0 ? 1 : shape[side / 2] - 2;
    }

    private int ghostAt(int side) {
        return side % 2 == 0 ? 0 : shape[side / 2] - 1;
    }

    private Datatype slab(int dimension, int index) {
        int[] sizes =
                Arrays.stream(shape).map(size -> corners ? size : size - 2).toArray();
        int[] starts = new int[shape.length];
        Arrays.fill(starts, corners ? 0 : 1);
        sizes[dimension] = 1;
        starts[dimension] = index;
        Datatype type = Datatype.createSubarray(shape, sizes, starts, MPI.ORDER_C, MPI.DOUBLE);
        type.commit();
        return type;
    }

    private static void copy(Span from, Span to) {
        MPI.COMM_SELF.sendRecv(from, 0, 0, to, 0, 0);
    }

    private static void print(String line) {
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.println(line);
        }
    }
}
