package dev.verba.tests.process.cases;

import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;

/** Derived types on both sides of a message, checked against a formula for each type. */
final class DatatypeCases extends Cases {
    private static final int INTS_PER_ITEM = 6;
    private static final int GAP = -1;

    /**
     * A type of six ints.
     *
     * @param extent in ints
     * @param place where in an item each of the six lies, in ints
     */
    private record Shape(String name, Datatype type, int extent, IntUnaryOperator place) {
        int[] spread(int seed, int items) {
            int[] array =
                    IntStream.generate(() -> GAP).limit((long) items * extent).toArray();
            for (int i = 0; i < items * INTS_PER_ITEM; i++) {
                array[i / INTS_PER_ITEM * extent + place.applyAsInt(i % INTS_PER_ITEM)] = seed * 1_000_000 + i;
            }
            return array;
        }
    }

    private final List<Shape> shapes = List.of(
            shape("contiguous", Datatype.createContiguous(6, MPI.INT), 6, 0, 1, 2, 3, 4, 5),
            shape("vector", Datatype.createVector(2, 3, 5, MPI.INT), 8, 0, 1, 2, 5, 6, 7),
            shape("hvector", Datatype.createHVector(3, 2, 12, MPI.INT), 8, 0, 1, 3, 4, 6, 7),
            shape("indexed", Datatype.createIndexed(ints(2, 0, 4), ints(5, 1, 0), MPI.INT), 7, 5, 6, 0, 1, 2, 3),
            shape("hindexed", Datatype.createHIndexed(ints(5, 1), ints(12, 0), MPI.INT), 8, 3, 4, 5, 6, 7, 0),
            shape("resized struct", Datatype.createResized(struct(), 0, 40), 10, 0, 6, 4, 2, 7, 8));

    @Case
    void everyPairOfTypesInShortMessages() {
        for (Shape from : shapes) {
            for (Shape to : shapes) {
                pass(from, to, 3, false);
            }
        }
    }

    /** Items of 24 bytes straddle the fragments. */
    @Case
    void longMessagesOnTheHeap() {
        for (int i = 0; i < shapes.size(); i++) {
            pass(shapes.get(i), shapes.get((i + 1) % shapes.size()), 12_001, false);
        }
    }

    /** Where one side is contiguous it could move directly, but the other cannot. */
    @Case
    void longMessagesOffTheHeap() {
        for (int i = 0; i < shapes.size(); i++) {
            pass(shapes.get((i + 1) % shapes.size()), shapes.get(i), 12_001, true);
        }
    }

    @Case
    void aNegativeStrideReachesBackFromASlice() {
        int count = 20_000;
        Datatype backwards = committed(Datatype.createVector(count, 1, -1, MPI.INT));
        int[] out = IntStream.range(0, count).map(i -> rank * count + i).toArray();
        int[] in = new int[count];
        world.sendRecv(MPI.slice(out, count - 1), 1, backwards, right, 0, in, count, MPI.INT, left, 0);
        expectArray(
                IntStream.range(0, count).map(i -> (left + 1) * count - 1 - i).toArray(), in, "reversed");
    }

    private void pass(Shape from, Shape to, int items, boolean offHeap) {
        int[] out = from.spread(rank, items);
        int[] in = IntStream.generate(() -> GAP).limit((long) items * to.extent).toArray();
        if (offHeap) {
            var directOut = MPI.newIntBuffer(out.length).put(0, out);
            var directIn = MPI.newIntBuffer(in.length).put(0, in);
            world.sendRecv(directOut, items, from.type, right, 0, directIn, items, to.type, left, 0);
            directIn.get(0, in);
        } else {
            world.sendRecv(out, items, from.type, right, 0, in, items, to.type, left, 0);
        }
        expectArray(to.spread(left, items), in, from.name + " to " + to.name);
    }

    private static Datatype struct() {
        Datatype[] members = {MPI.INT, Datatype.createVector(3, 1, -2, MPI.INT), MPI.INT};
        return Datatype.createStruct(ints(1, 1, 2), ints(0, 24, 28), members);
    }

    private static Shape shape(String name, Datatype type, int extent, int... places) {
        return new Shape(name, committed(type), extent, i -> places[i]);
    }

    private static int[] ints(int... values) {
        return values;
    }
}
