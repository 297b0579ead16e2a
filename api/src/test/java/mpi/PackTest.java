package mpi;

import static mpi.DatatypeTest.ints;
import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.junit.MpiTest;

class PackTest {
    private static final String EXTERNAL = "external32";

    @MpiTest(ranks = 2)
    void packedPiecesTravelAsOneMessage(Intracomm world) {
        int rank = world.getRank();
        int other = 1 - rank;
        Datatype backwards = Datatype.createVector(3, 1, -1, MPI.INT);
        backwards.commit();
        byte[] out = new byte[world.packSize(1, backwards) + world.packSize(1, MPI.DOUBLE)];
        int position = world.pack(MPI.slice(MPI.newIntBuffer(3).put(ints(rank, 5, 6)), 2), 1, backwards, out, 0);
        assertEquals(20, world.pack(new double[] {rank + 0.5}, 1, MPI.DOUBLE, out, position));

        ByteBuffer in = MPI.newByteBuffer(20);
        world.sendRecv(out, 20, MPI.PACKED, other, 0, in, 20, MPI.PACKED, other, 0);
        int[] ints = new int[3];
        double[] real = new double[1];
        world.unpack(in, world.unpack(in, 0, ints, 3, MPI.INT), real, 1, MPI.DOUBLE);
        assertArrayEquals(ints(6, 5, other), ints);
        assertEquals(other + 0.5, real[0]);
        assertEquals(24, world.packSize(2, MPI.DOUBLE_INT));
    }

    @MpiTest(ranks = 1)
    void aLongArrayIsPackedAtAnOddPosition(Intracomm world) {
        int[] items = IntStream.rangeClosed(1, 1001).map(i -> i * 65_537).toArray();
        byte[] packed = new byte[3 + 4000 + 1];
        assertEquals(4003, world.pack(Span.of(items, 1, 1000), Span.of(packed), 3));
        ByteBuffer expected = ByteBuffer.allocate(packed.length).order(ByteOrder.nativeOrder());
        IntStream.range(0, 1000).forEach(i -> expected.putInt(3 + 4 * i, items[i + 1]));
        assertArrayEquals(expected.array(), packed);

        int[] back = new int[items.length];
        back[0] = items[0];
        world.unpack(Span.of(packed), 3, Span.of(back, 1, 1000));
        assertArrayEquals(items, back);
    }

    @MpiTest(ranks = 1)
    void badArgumentsWriteNothing(Intracomm world) {
        world.setErrhandler(MPI.ERRORS_RETURN);
        byte[] packed = new byte[7];
        int[] data = {1, 2};
        expect(MPI.ERR_TRUNCATE, () -> world.pack(data, 2, MPI.INT, packed, 0), "in pack", "has 7", "take 8");
        expect(MPI.ERR_TRUNCATE, () -> world.pack(data, 1, MPI.INT, packed, 7), "position 7");
        expect(MPI.ERR_TRUNCATE, () -> world.unpack(packed, 4, data, 1, MPI.INT), "position 4");
        expect(MPI.ERR_ARG, () -> world.pack(data, 1, MPI.INT, packed, -1), "position is -1");
        expect(MPI.ERR_BUFFER, () -> world.pack(data, 1, MPI.INT, null, 0), "null");
        expect(
                MPI.ERR_BUFFER,
                () -> world.pack(data, 1, MPI.INT, ByteBuffer.wrap(packed).asReadOnlyBuffer(), 0),
                "read-only");
        expect(MPI.ERR_COUNT, () -> world.packSize(-1, MPI.INT), "-1");
        expect(MPI.ERR_COUNT, () -> world.packSize(Long.MAX_VALUE, MPI.INT), "overflow");
        expect(MPI.ERR_TYPE, () -> world.pack(data, 1, Datatype.createContiguous(1, MPI.INT), packed, 0), "commit");
        expect(MPI.ERR_TRUNCATE, () -> Datatype.packExternal(EXTERNAL, data, 2, MPI.INT, packed, 0), "take 8");
        expect(MPI.ERR_UNSUPPORTED_DATAREP, () -> Datatype.packExternalSize("native", 1, MPI.INT), "native");
        assertEquals(7, world.pack(null, 0, MPI.INT, packed, 7));
        assertArrayEquals(new byte[7], packed);
        assertArrayEquals(ints(1, 2), data);
    }

    @MpiTest(ranks = 1)
    void externalBytesAreTheStandards() {
        assertExternal("0041ffff", ints(0x41, 0xFFFF), 2, MPI.WCHAR);
        assertExternal("800000007fffffff", new long[] {Integer.MIN_VALUE, Integer.MAX_VALUE}, 2, MPI.C_LONG);
        assertExternal("0000000100000000", ints(256, 0), 2, MPI.LOGICAL);
        assertExternal("0100", new boolean[] {true, false}, 2, MPI.BOOLEAN);
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            DoubleBuffer ordered = ByteBuffer.allocateDirect(8).order(order).asDoubleBuffer();
            assertExternal("bff8000000000000", ordered.put(0, -1.5), 1, MPI.DOUBLE);
        }
        int[] truth = new int[1];
        Datatype.unpackExternal(EXTERNAL, new byte[] {0, 7, 0, 0}, 0, truth, 1, MPI.LOGICAL);
        assertEquals(1, truth[0]);
    }

    private static void assertExternal(String hex, Object data, int count, Datatype type) {
        byte[] packed = new byte[1 + Datatype.packExternalSize(EXTERNAL, count, type)];
        assertEquals(packed.length, Datatype.packExternal(EXTERNAL, data, count, type, packed, 1));
        assertEquals("00" + hex, HexFormat.of().formatHex(packed));
    }

    @MpiTest(ranks = 1)
    void aValueThatDoesNotFitIsFoundBeforeAnythingIsWritten(Intracomm world) {
        world.setErrhandler(MPI.ERRORS_RETURN);
        int count = 20_000;
        long[] values = LongStream.range(-5, count - 5).toArray();
        byte[] packed = new byte[4 * count];
        values[count - 1] = 1L << 31;
        expect(
                MPI.ERR_CONVERSION,
                () -> Datatype.packExternal(EXTERNAL, values, count, MPI.C_LONG, packed, 0),
                "2147483648",
                "byte 159992");
        expect(
                MPI.ERR_CONVERSION,
                () -> Datatype.packExternal(EXTERNAL, values, 1, MPI.UNSIGNED_LONG, packed, 0),
                "18446744073709551611");
        expect(
                MPI.ERR_CONVERSION,
                () -> Datatype.packExternal(EXTERNAL, ints(0x1F600), 1, MPI.WCHAR, packed, 0),
                "128512");
        assertEquals(
                0, IntStream.range(0, packed.length).filter(i -> packed[i] != 0).count());

        values[count - 1] = 1;
        long[] back = new long[count];
        Datatype.packExternal(EXTERNAL, values, count, MPI.C_LONG, MemorySegment.ofArray(packed), 0);
        assertEquals(packed.length, Datatype.unpackExternal(EXTERNAL, packed, 0, back, count, MPI.C_LONG));
        assertArrayEquals(values, back);
    }
}
