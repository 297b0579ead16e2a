package mpi;

import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemoryLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.junit.MpiTest;

/** Datatypes from layouts and records, and operations from lambdas. */
class RecordTest {
    private record Place(float x, float y) {}

    private record Particle(
            byte kind, double mass, Place place, boolean alive, char mark, short spin, long id, int cell) {}

    private record Best(double cost, int rank) {}

    private record Named(int id, String name) {}

    private record Chain(int value, Chain next) {}

    private enum Phase {
        SOLID,
        LIQUID {},
        GAS
    }

    private record Sample(byte id, Phase phase) {}

    @MpiTest(ranks = 2)
    void anEnumTravelsAsItsOrdinal(Intracomm world) {
        int rank = world.getRank();
        Sample[] all = {new Sample((byte) 1, Phase.LIQUID), new Sample((byte) 2, null), new Sample((byte) 3, Phase.GAS)
        };
        RecordArray<Sample> got = rank == 0 ? RecordArray.of(all) : RecordArray.allocate(Sample.class, 3);
        world.bcast(Span.of(got), 0);
        assertEquals(List.of(all), got);

        int[] bytes = {rank, rank == 0 ? 2 : 3};
        MPI.COMM_SELF.sendRecv(Span.of(bytes, 1, Datatype.of(Sample.class)), 0, 0, Span.of(got), 0, 0);
        if (rank == 0) {
            assertEquals(Phase.GAS, got.get(0).phase());
        } else {
            assertTrue(assertThrows(IllegalStateException.class, () -> got.get(0))
                    .getMessage()
                    .contains("ordinal 3"));
        }
    }

    private static Particle particle(int n) {
        return new Particle((byte) -n, n + 0.5, new Place(n, -n), n % 2 == 0, (char) ('a' + n), (short) -n, 1L << n, n);
    }

    @MpiTest(ranks = 1)
    void aLayoutsPaddingStaysBehind(Intracomm world) {
        MemoryLayout layout = structLayout(
                JAVA_BYTE,
                paddingLayout(1),
                sequenceLayout(2, JAVA_SHORT),
                paddingLayout(2),
                JAVA_DOUBLE,
                paddingLayout(8));
        try (Datatype type = Datatype.of(layout)) {
            assertEquals(List.of(13L, 0L, 24L), List.of(type.getSizeBytes(), type.getLbBytes(), type.getExtentBytes()));
            byte[] ones = new byte[48];
            Arrays.fill(ones, (byte) 1);
            byte[] got = new byte[48];
            world.sendRecv(Span.of(ones, type), 0, 0, Span.of(got, type), 0, 0);
            assertEquals(
                    "101111001111111100000000".repeat(2), Arrays.toString(got).replaceAll("\\D", ""));
        }
        try (Datatype plain = Datatype.of(JAVA_INT)) {
            assertEquals(Integer.BYTES, plain.getSizeBytes());
        }
        ByteOrder foreign =
                ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        expect(MPI.ERR_TYPE, () -> Datatype.of(structLayout(JAVA_INT.withOrder(foreign))), "byte order");
        expect(MPI.ERR_TYPE, () -> Datatype.of(MemoryLayout.unionLayout(JAVA_INT, JAVA_BYTE)), "union");
    }

    @MpiTest(ranks = 2)
    void arraysOfRecordsTravel(Intracomm world) {
        Datatype type = Datatype.of(Particle.class);
        assertEquals(List.of(34L, 48L), List.of(type.getSizeBytes(), type.getExtentBytes()));
        type.free();
        Particle[] particles =
                IntStream.range(0, 40).mapToObj(RecordTest::particle).toArray(Particle[]::new);
        RecordArray<Particle> shared =
                world.getRank() == 0 ? RecordArray.of(particles) : RecordArray.allocate(Particle.class, 40);
        world.bcast(Span.of(shared), 0);
        assertEquals(List.of(particles), shared);
        if (world.getRank() == 0) {
            world.send(Span.of(shared).slice(7, 2), 1, 0);
        } else {
            assertArrayEquals(new Particle[] {particle(7), particle(8)}, world.recvArray(Particle[].class, 0, 0));
        }
    }

    @MpiTest(ranks = 1)
    void otherClassesAreRefused(Intracomm world) {
        expect(MPI.ERR_TYPE, () -> Datatype.of(Named.class), "Named holds a java.lang.String", "sendObject");
        expect(MPI.ERR_TYPE, () -> RecordArray.allocate(Chain.class, 1), "does not hold itself");
        expect(MPI.ERR_COUNT, () -> RecordArray.allocate(Best.class, Integer.MAX_VALUE), "MemorySegment");
        Best[] records = {new Best(1, 2), null};
        expect(MPI.ERR_BUFFER, () -> world.send(Span.of(records, 1, Datatype.of(Best.class)), 0, 0), "RecordArray.of");
        assertTrue(assertThrows(NullPointerException.class, () -> RecordArray.of(records))
                .getMessage()
                .contains("Record 1"));
    }

    @MpiTest(ranks = 3)
    void lambdasReduce(Intracomm world) {
        int rank = world.getRank();
        assertEquals(6L, world.allReduce(rank + 1L, Op.ofLongs((a, b) -> a * b, true)));
        assertEquals(3.0, world.allReduce(new double[] {1, 2, 2}[rank], Op.ofDoubles(Math::hypot, true)), 1e-12);
        assertEquals(0.5f, world.allReduce(rank + 0.5f, Op.ofFloats((left, _) -> left, false)));
        assertEquals(2, world.allReduce(rank, Op.ofInts((_, right) -> right, false)));

        // The lambda would divide by zero if it met a gap.
        try (Op lcm = Op.ofInts((a, b) -> a / gcd(a, b) * b, true);
                Datatype everyOther = Datatype.createVector(20_000, 1, 2, MPI.INT)) {
            everyOther.commit();
            int[] values = Ints.array(40_000, i -> i % 2 == 0 ? rank + 2 : -1);
            world.allReduce(Span.of(values, 1, everyOther), lcm);
            assertArrayEquals(Ints.array(40_000, i -> i % 2 == 0 ? 12 : -1), values);
            expect(MPI.ERR_OP, () -> world.allReduce(1.0, lcm), "MPI.INT", "DOUBLE");
        }

        Op cheapest = Op.ofRecords(Best.class, (a, b) -> b.cost() < a.cost() ? b : a, false);
        RecordArray<Best> result = RecordArray.allocate(Best.class, 2);
        world.allReduce(
                Span.of(RecordArray.of(new Best[] {new Best(-rank, rank), new Best(1, rank)})),
                Span.of(result),
                cheapest);
        assertEquals(List.of(new Best(-2, 2), new Best(1, 0)), result);
        expect(MPI.ERR_OP, () -> world.allReduce(1, cheapest), "Best");
        expect(MPI.ERR_ARG, () -> Op.ofInts(null, true), "function");
    }

    private static int gcd(int a, int b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    @MpiTest(ranks = 1)
    void recordsOfOneNumberCanBeComparedAndSwapped(Intracomm world) {
        record Ticket(long number) {}
        long[] exposed = {5};
        RecordArray<Ticket> old = RecordArray.allocate(Ticket.class, 1);
        try (Win win = new Win(Span.of(exposed), null, world)) {
            win.fence(0);
            win.compareAndSwap(
                    Span.of(RecordArray.of(new Ticket[] {new Ticket(6)})),
                    Span.of(RecordArray.of(new Ticket[] {new Ticket(5)})),
                    Span.of(old),
                    0,
                    0);
            win.fence(0);
        }
        assertEquals(List.of(new Ticket(5)), old);
        assertEquals(6, exposed[0]);
    }
}
