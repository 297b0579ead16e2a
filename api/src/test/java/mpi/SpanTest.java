package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.IntBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a span covers, its mistakes, and the operations on scalars. */
class SpanTest {
    @Test
    void everyKindOfSpanCoversItsItemsAndNoMore() {
        Cluster.simulated(1).seeds(1).run(world -> {
            int[] values = {0, 1, 2, 3, 4, 5};
            assertArrayEquals(values, sent(world, Span.of(values)));
            assertArrayEquals(new int[] {2, 3, 4}, sent(world, Span.of(values, 2, 3)));
            assertArrayEquals(
                    new int[] {3, 4}, sent(world, Span.of(values, 2, 3).slice(1, 2)));
            assertArrayEquals(new int[] {}, sent(world, Span.of(values, 6, 0)));
            assertArrayEquals(new int[] {1, 2}, sent(world, Span.of(IntBuffer.wrap(values, 1, 2))));
            IntBuffer direct = MPI.newIntBuffer(6).put(values).position(4);
            assertArrayEquals(new int[] {4, 5}, sent(world, Span.of(direct)));
            try (Arena arena = Arena.ofConfined();
                    Datatype column = Datatype.createVector(2, 1, 3, MPI.INT)) {
                column.commit();
                MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_INT, values);
                assertArrayEquals(new int[] {0, 1}, sent(world, Span.of(segment, 2, MPI.INT)));
                assertArrayEquals(values, sent(world, Span.of(segment)));
                assertArrayEquals(
                        new int[] {5}, sent(world, Span.of(segment, MPI.INT).slice(5, 1)));
                assertArrayEquals(new int[] {2, 5}, sent(world, Span.of(values, 2, 1, column)));
                assertArrayEquals(new int[] {1, 4}, sent(world, Span.of(segment, Integer.BYTES, 1, column)));
                expect(MPI.ERR_BUFFER, () -> sent(world, Span.of(values, 3, 1, column)), "has 24 bytes", "needs 28");
            }
        });
    }

    private static int[] sent(Comm self, Span span) {
        int[] got = new int[(int) (span.sizeBytes() / Integer.BYTES)];
        self.sendRecv(span, 0, 0, Span.of(got), 0, 0);
        return got;
    }

    @Test
    void aRangeOutsideItsMemoryIsRefusedAtOnce() {
        assertThrows(IndexOutOfBoundsException.class, () -> Span.of(new double[4], 2, 3));
        assertThrows(IndexOutOfBoundsException.class, () -> Span.of(new double[4], -1, 1));
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> Span.of(new long[4], 1, 2).slice(1, 2));
        assertThrows(IndexOutOfBoundsException.class, () -> Span.of(new long[4], 5, 0, MPI.LONG));
        assertThrows(IllegalArgumentException.class, () -> Span.of(new byte[7], MPI.INT));
    }

    @Test
    void spansThatDoNotSuitTheCallAreRefused() {
        Cluster.simulated(2).seeds(1).run(world -> {
            Span two = Span.of(new int[2]);
            Span three = Span.of(new int[3]);
            expect(MPI.ERR_BUFFER, () -> world.send((Span) null, 0, 0), "null", "send");
            expect(MPI.ERR_BUFFER, () -> world.bcast(Span.of((int[]) null), 0), "null");
            expect(MPI.ERR_BUFFER, () -> world.allReduce(two, null, MPI.SUM), "null");
            expect(MPI.ERR_COUNT, () -> world.allReduce(two, three, MPI.SUM), "2 items", "has 3", "allReduce");
            expect(MPI.ERR_TYPE, () -> world.scan(two, Span.of(new float[2]), MPI.SUM), "INT", "FLOAT");
            expect(MPI.ERR_COUNT, () -> world.allGather(two, three), "3 items", "2 ranks");
            expect(MPI.ERR_COUNT, () -> world.pSendInit(three, 2, 0, 0, null), "2 partitions");
            expect(MPI.ERR_COUNT, () -> world.reduceScatter(three, new long[] {1, 1}, MPI.SUM), "add up to 2");
            expect(MPI.ERR_COUNT, () -> Comm.reduceLocal(two, three, MPI.SUM), "has 3");
            Span part = Span.of(new int[9], 1, 3);
            expect(MPI.ERR_BUFFER, () -> world.allGatherv(two, part, new int[] {2, 2}), "Block 1", "span has 3");
            expect(MPI.ERR_BUFFER, () -> world.allGatherv(part, new long[] {1, 1}, new long[] {-1, 0}), "Block 0");
        });
    }

    @Test
    void scalarsAreCombinedAndPassedOn() {
        Cluster.simulated(3).run(world -> {
            int rank = world.getRank();
            assertEquals(6, world.allReduce(rank + 1, MPI.SUM));
            assertEquals(2L << 40, world.allReduce((long) rank << 40, MPI.MAX));
            assertEquals(1.875f, world.allReduce(rank + 0.5f, MPI.PROD));
            assertEquals(-1.5, world.allReduce(0.5 - rank, MPI.MIN));
            assertTrue(world.allReduce(rank == 1, MPI.LOR));
            assertFalse(world.allReduce(rank == 1, MPI.LAND));
            assertEquals(2.5, world.bcast(rank + 0.5, 2));
            assertEquals(rank == 1 ? 33 : 10 + rank, world.reduce(10 + rank, MPI.SUM, 1));
            assertEquals((rank + 1) * (rank + 2) / 2, world.scan(rank + 1, MPI.SUM));
            assertEquals(rank * (rank + 1L) / 2, world.exScan(rank + 1L, MPI.SUM));
            assertArrayEquals(new boolean[] {false, true, false}, world.allGather(rank == 1));
            assertEquals(7 + rank, world.scatter(rank == 2 ? new int[] {7, 8, 9} : null, 2));
            if (rank == 0) {
                assertArrayEquals(new float[] {0, 2, 4}, world.gather(2f * rank, 0));
                assertEquals(0.25, world.recvDouble(MPI.ANY_SOURCE, 1));
                expect(MPI.ERR_COUNT, () -> world.recvLong(1, 2), "4 bytes", "recvLong");
                assertEquals(0, world.recvInt(MPI.PROC_NULL, 0));
            } else {
                assertNull(world.gather(2f * rank, 0));
            }
            if (rank == 1) {
                world.send(0.25, 0, 1);
                world.send(5, 0, 2);
            }
        });
    }

    @Test
    void adjacentBlocksNeedNoDisplacements() {
        Cluster.simulated(3).run(world -> {
            int rank = world.getRank();
            int[] mine = IntStream.range(0, rank).map(i -> 10 * rank + i).toArray();
            int[] counts = world.allGather(mine.length);
            int[] all = new int[3];
            world.allGatherv(Span.of(mine), Span.of(all), counts);
            assertArrayEquals(new int[] {10, 20, 21}, all);
            int[] atRoot = rank == 1 ? new int[3] : null;
            world.gatherv(Span.of(mine), Span.of(atRoot), rank == 1 ? counts : null, 1);
            int[] back = new int[rank];
            world.scatterv(Span.of(atRoot), counts, Span.of(back), 1);
            assertArrayEquals(mine, back);
            int[] thrice = new int[3 * rank];
            world.allToAllv(Span.of(all), counts, Span.of(thrice), new int[] {rank, rank, rank});
            assertArrayEquals(
                    IntStream.range(0, 3 * rank).map(i -> mine[i % rank]).toArray(), thrice);
        });
    }
}
