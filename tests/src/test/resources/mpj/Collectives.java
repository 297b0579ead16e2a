import java.util.*;
import java.util.stream.*;
import mpi.*;

public class Collectives extends Habits {
    public static void oneArrayServesAsBothBuffers() {
        for (int n : ints(2, 70_000)) {
            int[] data = rank == 1 ? from(5, 4 * n) : poisoned(4 * n);
            world.Scatter(data, 0, n, MPI.INT, data, 0, n, MPI.INT, 1);
            same(from(5 + rank * n, n), Arrays.copyOf(data, n));
            world.Gather(data, 0, n, MPI.INT, data, 0, n, MPI.INT, 2);
            same(
                    from(5 + (rank == 2 ? 0 : rank * n), rank == 2 ? 4 * n : n),
                    Arrays.copyOf(data, rank == 2 ? 4 * n : n));
            world.Scatterv(data, 0, ints(n, n, n, n), ints(3 * n, 2 * n, n, 0), MPI.INT, data, 0, n, MPI.INT, 2);
            same(from(5 + (3 - rank) * n, n), Arrays.copyOf(data, n));
            System.arraycopy(from(rank * n, n), 0, data, 0, n);
            world.Allgather(data, 0, n, MPI.INT, data, 0, n, MPI.INT);
            same(from(0, 4 * n), data);
            world.Allgather(data, rank * n, n, MPI.INT, data, 0, n, MPI.INT);
            world.Alltoall(data, 0, n, MPI.INT, data, 0, n, MPI.INT);
            same(from(rank * n, n), Arrays.copyOfRange(data, 3 * n, 4 * n));
            world.Allreduce(data, 0, data, 1, n, MPI.INT, MPI.MAX);
            same(from(3 * n, n), Arrays.copyOfRange(data, 1, n + 1));
        }
    }

    public static void offsetsCountAndRootOnlyBuffersAreLeftAloneElsewhere() {
        int[] own = from(10 * rank, 6);
        int[] got = poisoned(6);
        world.Gather(own, 2, 1, MPI.INT, got, 1, 1, MPI.INT, 3);
        same(rank == 3 ? ints(-9, 2, 12, 22, 32, -9) : poisoned(6), got);
        got = poisoned(3);
        world.Scatter(rank == 1 ? own : null, 2, 1, MPI.INT, got, 1, 1, MPI.INT, 1);
        world.Reduce(own, 1, rank == 0 ? got : null, 2, 1, MPI.INT, MPI.SUM, 0);
        world.Scan(own, 3, got, 0, 1, MPI.INT, MPI.MAX);
        same(ints(10 * rank + 3, 12 + rank, rank == 0 ? 64 : -9), got);
        got = poisoned(3);
        world.Reduce_scatter(own, 1, got, 1, ints(1, 2, 0, 1), MPI.INT, MPI.SUM);
        same(new int[][] {{-9, 64, -9}, {-9, 68, 72}, {-9, -9, -9}, {-9, 76, -9}}[rank], got);
        same(from(10 * rank, 6), own);
    }

    public static void displacementsCountExtents() {
        int[] got = poisoned(9);
        int[] ones = {1, 1, 1, 1};
        world.Allgatherv(ints(rank, -rank), 0, 1, MPI.INT2, got, 3, ones, ints(2, 1, 0, -1), MPI.INT2);
        same(ints(-9, 3, -3, 2, -2, 1, -1, 0, 0), got);
        got = poisoned(8);
        world.Gatherv(ints(rank, 7), 0, 2, MPI.INT, got, 0, rank == 0 ? ones : null, from(0, 4), MPI.INT2, 0);
        same(rank == 0 ? ints(0, 7, 1, 7, 2, 7, 3, 7) : poisoned(8), got);
        world.Alltoallv(
                from(10 * rank, 8),
                0,
                ones,
                ints(3, 2, 1, 0),
                MPI.INT2,
                got,
                0,
                ints(2, 2, 2, 2),
                ints(0, 2, 4, 6),
                MPI.INT);
        int first = 6 - 2 * rank;
        same(IntStream.range(0, 8).map(i -> i / 2 * 10 + first + i % 2).toArray(), got);
    }

    public static void receiversOfABroadcastMayGiveALargerCount() {
        for (int count : ints(0, 1, 3000, 32_768, 32_769, 200_000)) {
            for (int room : ints(count, count + 1, 300_000)) {
                int[] data = rank == 1 ? from(4, count + 2) : poisoned(count + 2);
                int[] expected = rank == 1 ? data.clone() : poisoned(count + 2);
                System.arraycopy(from(5, count), 0, expected, 1, count);
                int[] roomy = Arrays.copyOf(data, rank == 2 ? 300_001 : data.length);
                world.Bcast(roomy, 1, rank == 1 ? count : room, MPI.INT, 1);
                same(expected, Arrays.copyOf(roomy, count + 2));
            }
        }
    }

    public static void toleratesLargerCountsInGathersAndScatters() {
        int[] got = poisoned(3);
        world.Scatter(from(1, 8), 0, 2, MPI.INT, got, 0, 8, MPI.INT, 1);
        same(ints(1 + 2 * rank, 2 + 2 * rank, -9), got);
        got = poisoned(3);
        world.Scatterv(from(1, 8), 0, ints(1, 1, 1, 1), from(4, 4), MPI.INT, got, 0, 3, MPI.INT, 1);
        same(ints(5 + rank, -9, -9), got);
        got = poisoned(8);
        world.Gather(ints(rank, 7), 0, rank == 3 ? 1 : 2, MPI.INT, got, 0, 2, MPI.INT, 0);
        same(rank == 0 ? ints(0, 7, 1, 7, 2, 7, 3, -9) : poisoned(8), got);
    }

    public static void refusesABroadcastThatDoesNotFit() {
        for (int count : ints(5, 200_000)) {
            if (rank == 3) {
                fails("ERR_TRUNCATE", () -> world.Bcast(poisoned(4), 0, 4, MPI.INT, 0));
            } else {
                world.Bcast(from(0, count), 0, count, MPI.INT, 0);
            }
        }
    }

    public static void bytesAreSignedAndLogicIsForBooleans() {
        byte[] bytes = {(byte) (rank - 2)};
        world.Allreduce(bytes, 0, bytes, 0, 1, MPI.BYTE, MPI.MAX);
        same(new byte[] {1}, bytes);
        char[] chars = {(char) ('a' + rank)};
        world.Allreduce(chars, 0, chars, 0, 1, MPI.CHAR, MPI.MIN);
        same(new char[] {'a'}, chars);
        for (Op op : List.of(MPI.LAND, MPI.LOR, MPI.LXOR)) {
            boolean[] truths = {rank > 0, true};
            world.Allreduce(truths, 0, truths, 0, 2, MPI.BOOLEAN, op);
            same(new boolean[] {op != MPI.LAND, op != MPI.LXOR}, truths);
        }
        int[] got = poisoned(4);
        List<Op> ops = List.of(MPI.BAND, MPI.BOR, MPI.BXOR, MPI.PROD);
        for (int i = 0; i < 4; i++) {
            world.Allreduce(ints(4 + rank), 0, got, i, 1, MPI.INT, ops.get(i));
        }
        same(ints(4, 7, 0, 840), got);
        fails("LAND is not defined on INT", () -> world.Allreduce(got, 0, got, 0, 1, MPI.INT, MPI.LAND));
    }

    public static void aUserFunctionGetsTheWholeVectorInRankOrder() {
        for (int items : ints(4, 100_000)) {
            Datatype pair = Datatype.Contiguous(2, MPI.LONG);
            Op digits = new Op(
                    new User_function() {
                        public void Call(
                                Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                            same(List.of(items, pair), List.of(count, type));
                            long[] left = (long[]) in;
                            long[] right = (long[]) inOut;
                            for (int i = 0; i < 2 * count; i += 2) {
                                right[inOutOffset + i] += left[inOffset + i] * right[inOutOffset + i + 1];
                                right[inOutOffset + i + 1] *= left[inOffset + i + 1];
                            }
                        }
                    },
                    false);
            long[] own = LongStream.range(0, 2 * items + 1)
                    .map(i -> i % 2 == 1 ? rank + 1 : 10)
                    .toArray();
            long[] got = new long[2 * items];
            world.Allreduce(own, 1, got, 0, items, pair, digits);
            same(List.of(1234L, 10_000L), List.of(got[2 * items - 2], got[2 * items - 1]));
            world.Scan(own, 1, got, 0, items, pair, digits);
            same(new long[] {1, 12, 123, 1234}[rank], got[2]);
            world.Reduce(own, 1, got, 0, items, pair, digits, 1);
            same(new long[] {1, 1234, 123, 1234}[rank], got[2]);
            Arrays.fill(got, -9);
            world.Reduce_scatter(own, 1, got, 2, ints(items - 3, 1, 1, 1), pair, digits);
            same(new long[] {-9, 1234, 10_000}, Arrays.copyOfRange(got, 1, 4));
            digits.free();
        }
    }

    public static void fastMpjsUserFunctionWorksToo() {
        boolean[] truths = {rank == 2};
        world.Allreduce(
                truths,
                0,
                truths,
                0,
                1,
                MPI.BOOLEAN,
                new Op(
                        new User_Function() {
                            public void Call(
                                    Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype type) {
                                ((boolean[]) inOut)[inOutOffset] |= ((boolean[]) in)[inOffset];
                            }
                        },
                        true));
        same(new boolean[] {true}, truths);
    }
}
