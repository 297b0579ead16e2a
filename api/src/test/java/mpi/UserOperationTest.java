package mpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a user's function is given, and what becomes of what it does. {@link Trials} checks the order of operands. */
class UserOperationTest {
    private static Op onArrays(BiConsumer<Object, Object> function) {
        return new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        function.accept(in, inOut);
                    }
                },
                true);
    }

    private static Op addingInts() {
        return onArrays((in, inOut) -> {
            for (int i = 0; i < ((int[]) in).length; i++) {
                ((int[]) inOut)[i] += ((int[]) in)[i];
            }
        });
    }

    private static Datatype committed(Datatype type) {
        type.commit();
        return type;
    }

    /** Long runs go through a copy of the loop for each lambda, and in several batches. */
    @Test
    void eachLambdaCombinesLongVectorsInRankOrder() {
        int count = 5003;
        Cluster.simulated(3).forLongMessages().seeds(1).run(world -> {
            int rank = world.getRank();
            int[] ints = IntStream.range(0, count).map(i -> 3 * i + rank).toArray();
            long[] longs = IntStream.of(ints).asLongStream().toArray();
            double[] firsts = IntStream.of(ints).asDoubleStream().toArray();
            double[] lasts = firsts.clone();
            float[] floats = new float[count];
            IntStream.range(0, count).forEach(i -> floats[i] = ints[i]);
            world.allReduce(ints, count, MPI.INT, Op.ofInts(Integer::sum, true));
            world.allReduce(longs, count, MPI.LONG, Op.ofLongs((_, right) -> right, false));
            world.allReduce(floats, count, MPI.FLOAT, Op.ofFloats((left, _) -> left, false));
            world.allReduce(firsts, count, MPI.DOUBLE, Op.ofDoubles((left, _) -> left, false));
            world.allReduce(lasts, count, MPI.DOUBLE, Op.ofDoubles((_, right) -> right, false));
            for (int i = 0; i < count; i++) {
                assertArrayEquals(
                        new double[] {9 * i + 3, 3 * i + 2, 3 * i, 3 * i, 3 * i + 2},
                        new double[] {ints[i], (double) longs[i], floats[i], firsts[i], lasts[i]});
            }
        });
    }

    @Test
    void theBufferFormGetsWholeExtentsAndTheCallersDatatype() {
        Cluster.simulated(3).run(world -> {
            Datatype struct = committed(
                    Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {MPI.DOUBLE, MPI.SHORT}));
            Op op = new Op(
                    new UserFunction() {
                        @Override
                        public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                            assertSame(struct, type);
                            assertEquals(ByteOrder.nativeOrder(), in.order());
                            assertEquals(count * type.getExtent(), inOut.capacity());
                            for (int at = 0; at < 16 * count; at += 16) {
                                inOut.putDouble(at, in.getDouble() + inOut.getDouble(at));
                                inOut.putShort(at + 8, (short) Math.max(in.getShort(), inOut.getShort(at + 8)));
                                in.position(at + 16);
                            }
                        }
                    },
                    true);
            ByteBuffer data = MPI.newByteBuffer(16 * 30);
            ByteBuffer expected = MPI.newByteBuffer(16 * 30);
            for (int i = 0; i < 30; i++) {
                data.putDouble(16 * i, i + world.getRank()).putShort(16 * i + 8, (short) (i * world.getRank()));
                expected.putDouble(16 * i, 3 * i + 3).putShort(16 * i + 8, (short) (2 * i));
            }
            world.allReduce(data, 30, struct, op);
            assertEquals(expected, data);
        });
    }

    @Test
    void theArrayFormGetsTheBaseType() {
        Datatype[] types = {
            MPI.BYTE, MPI.CHAR, MPI.SHORT, MPI.BOOLEAN, MPI.LONG, MPI.FLOAT, MPI.DOUBLE_COMPLEX, MPI.INT2
        };
        Object[] expected = {
            new byte[2],
            new char[2],
            new short[2],
            new boolean[2],
            new long[2],
            new float[2],
            new double[4],
            new byte[16]
        };
        Cluster.simulated(1).seeds(1).run(_ -> {
            Object[] seen = new Object[types.length];
            for (int i = 0; i < types.length; i++) {
                int index = i;
                Comm.reduceLocal(new byte[32], new byte[32], 2, types[i], onArrays((in, _) -> seen[index] = in));
            }
            assertArrayEquals(expected, seen);
        });
    }

    @Test
    void dataMayLieAboveOrBelowTheOriginOrRunBackwards() {
        Cluster.simulated(3).run(world -> {
            Datatype above = Datatype.createIndexed(new int[] {1, 1}, new int[] {2, 4}, MPI.INT);
            Datatype below = Datatype.createIndexed(new int[] {1, 1}, new int[] {-3, -1}, MPI.INT);
            Datatype backwards = Datatype.createResized(MPI.INT, 0, -8);
            expectSummed(world, above, 0, 2, 4, 5, 7);
            expectSummed(world, below, 3, 0, 2, 3, 5);
            expectSummed(world, backwards, 6, 6, 4);
        });
    }

    private static void expectSummed(Intracomm world, Datatype type, int origin, int... touched) {
        int[] data = Ints.array(9, i -> 10 * i + world.getRank());
        int[] expected = data.clone();
        for (int i : touched) {
            expected[i] = 30 * i + 3;
        }
        world.allReduce(MPI.slice(data, origin), 2, committed(type), addingInts());
        assertArrayEquals(expected, data);
    }

    @Test
    void anItemMayBeLargerThanAFragmentOrSegment() {
        Cluster.simulated(3)
                .forLongMessages()
                .with("coll_segment_size", "1k")
                .seeds(1)
                .run(world -> {
                    int[] data = Ints.array(2 * 20_001, i -> i + world.getRank());
                    world.allReduce(data, 2, committed(Datatype.createContiguous(20_001, MPI.INT)), addingInts());
                    assertArrayEquals(Ints.array(data.length, i -> 3 * i + 3), data);
                });
    }

    @Test
    void freeingLeavesRequestsWorking() {
        Cluster.simulated(3).run(world -> {
            Op op = addingInts();
            assertFalse(op.isNull());
            assertTrue(op.isCommutative());
            Datatype two = committed(Datatype.createContiguous(2, MPI.INT));
            int[] data = {1, world.getRank()};
            Prequest request = world.allReduceInit(data, 1, two, op, null);
            op.free();
            two.free();
            assertTrue(op.isNull());
            for (int round = 0; round < 2; round++) {
                request.start();
                request.waitFor();
            }
            assertArrayEquals(new int[] {9, 9}, data);
            Errors.expect(MPI.ERR_OP, () -> world.allReduce(data, 2, MPI.INT, op), "freed");
            Errors.expect(MPI.ERR_OP, op::free, "freed");
        });
    }

    @Test
    void anExceptionSurfacesOnItsRankAndGivesNoOtherAWrongSum() {
        Cluster.simulated(4).run(world -> {
            RuntimeException thrown = new IllegalStateException();
            int rank = world.getRank();
            int[] data = Ints.array(50, i -> (i + 1) << rank);
            int[] sums = new int[50];
            int[] prefixes = new int[50];
            if (rank == 2) {
                Op op = onArrays((_, _) -> {
                    throw thrown;
                });
                assertSame(
                        thrown,
                        assertThrows(RuntimeException.class, () -> world.allReduce(data, sums, 50, MPI.INT, op)));
                Request request = world.iScan(data, prefixes, 50, MPI.INT, op);
                assertSame(thrown, assertThrows(RuntimeException.class, request::waitFor));
            } else {
                assertFailsOrGives(15, sums, () -> world.allReduce(data, sums, 50, MPI.INT, addingInts()));
                assertFailsOrGives(
                        (2 << rank) - 1,
                        prefixes,
                        () -> world.iScan(data, prefixes, 50, MPI.INT, addingInts())
                                .waitFor());
            }
            world.allReduce(data, 50, MPI.INT, addingInts());
            assertArrayEquals(Ints.array(50, i -> 15 * (i + 1)), data);
        });
    }

    private static void assertFailsOrGives(int factor, int[] result, Runnable reduction) {
        try {
            reduction.run();
        } catch (MPIException failedElsewhere) {
            return;
        }
        assertArrayEquals(Ints.array(result.length, i -> factor * (i + 1)), result);
    }

    @Test
    void aFunctionMustOverrideOneFormAndMayNotCommunicate() {
        Cluster.simulated(2).run(world -> {
            Op empty = new Op(new UserFunction() {}, true);
            assertThrows(UnsupportedOperationException.class, () -> world.allReduce(new int[1], 1, MPI.INT, empty));
            Op talkative = onArrays((_, _) -> world.barrier());
            Errors.expect(MPI.ERR_OTHER, () -> world.allReduce(new int[1], 1, MPI.INT, talkative), "callback");
        });
    }
}
