package dev.verba.tests.process.cases;

import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.MPI;
import mpi.Span;

/** Nested arrays that are long enough for every protocol. */
final class NestedArrayCases extends Cases {
    private static long[][] matrix(int rows, int columns, IntBinaryOperator value) {
        return IntStream.range(0, rows)
                .mapToObj(i -> IntStream.range(0, columns)
                        .mapToLong(j -> value.applyAsInt(i, j))
                        .toArray())
                .toArray(long[][]::new);
    }

    @Case
    void boxesAreSentAndReduced() {
        for (int rows : new int[] {3, 700}) {
            long[][] own = matrix(rows, 203, (i, j) -> rank + 7 * i + 5000 * j);
            long[][] got = new long[rows][201];
            Span inner = Span.of(own, new int[] {0, 1}, new int[] {rows, 201});
            world.sendRecv(inner, right, 0, Span.of(got), left, 0);
            expectArray(matrix(rows, 201, (i, j) -> left + 7 * i + 5000 * (j + 1)), got, "the box");
            world.allReduce(inner, MPI.MAX);
            expectArray(
                    matrix(rows, 203, (i, j) -> (j % 202 == 0 ? rank : size - 1) + 7 * i + 5000 * j),
                    own,
                    "the maxima");
            world.bcast(Span.of(got), 1);
            expectArray(matrix(rows, 201, (i, j) -> 7 * i + 5000 * (j + 1)), got, "the broadcast");
        }
    }

    @Case
    void cornersArriveBehindLongFaces() {
        int columns = 40_000;
        try (CartComm ring = world.createCart(new int[] {size, 1}, new boolean[] {true, true}, false)) {
            long[][] grid =
                    matrix(3, columns + 2, (i, j) -> i == 1 && j > 0 && j <= columns ? rank * columns + j - 1 : -1);
            ring.exchangeHalo(Span.of(grid), 1);
            int[] owners = {left, rank, right};
            expectArray(
                    matrix(3, columns + 2, (i, j) -> owners[i] * columns + Math.floorMod(j - 1, columns)),
                    grid,
                    "the grid");
        }
    }
}
