package mpi;

import static mpi.Errors.expect;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.datatype.LongDouble;
import mpi.junit.MpiTest;

class PredefinedTypesTest {
    /** The bytes in memory, those in external32, and the constants that have them. */
    private static final String SIZES = """
            1 1 PACKED BYTE BOOLEAN C_CHAR UNSIGNED_CHAR SIGNED_CHAR C_BOOL CXX_BOOL INT8_T UINT8_T CHARACTER INTEGER1 LOGICAL1
            2 2 CHAR SHORT C_SHORT UNSIGNED_SHORT INT16_T UINT16_T INTEGER2 LOGICAL2 REAL2 FLOAT16 BFLOAT16
            4 2 WCHAR
            4 4 INT C_INT UNSIGNED FLOAT INT32_T UINT32_T LOGICAL INTEGER REAL INTEGER4 LOGICAL4 REAL4 COMPLEX4
            6 6 SHORT_INT
            8 4 C_LONG UNSIGNED_LONG
            8 8 LONG LONG_LONG LONG_LONG_INT UNSIGNED_LONG_LONG DOUBLE INT64_T UINT64_T AINT COUNT OFFSET DOUBLE_PRECISION
            8 8 INTEGER8 LOGICAL8 REAL8 FLOAT_COMPLEX C_COMPLEX C_FLOAT_COMPLEX CXX_FLOAT_COMPLEX COMPLEX COMPLEX8 INT2 FLOAT_INT
            12 12 LONG_INT DOUBLE_INT
            16 16 LONG_DOUBLE INTEGER16 LOGICAL16 REAL16 DOUBLE_COMPLEX C_DOUBLE_COMPLEX CXX_DOUBLE_COMPLEX COMPLEX16
            32 32 C_LONG_DOUBLE_COMPLEX CXX_LONG_DOUBLE_COMPLEX COMPLEX32
            """;

    private static final String UNSIGNED =
            "BYTE CHAR UNSIGNED_CHAR UNSIGNED_SHORT UNSIGNED UNSIGNED_LONG UNSIGNED_LONG_LONG UINT8_T UINT32_T UINT64_T WCHAR";
    private static final String SIGNED =
            "SIGNED_CHAR C_SHORT C_INT C_LONG LONG_LONG INT8_T AINT COUNT OFFSET INTEGER INTEGER1 INTEGER2 INTEGER4 INTEGER8 INTEGER16";

    private static Datatype named(String name) throws ReflectiveOperationException {
        return (Datatype) MPI.class.getField(name).get(null);
    }

    @MpiTest(ranks = 1)
    void everyConstantHasItsTwoSizes() throws ReflectiveOperationException {
        List<String> untested = new ArrayList<>(Arrays.stream(MPI.class.getFields())
                .filter(field -> field.getType() == Datatype.class)
                .map(Field::getName)
                .toList());
        for (String line : SIZES.lines().toList()) {
            List<String> words = List.of(line.split(" "));
            for (String name : words.subList(2, words.size())) {
                assertEquals(Long.parseLong(words.get(0)), named(name).getSizeBytes(), name);
                assertEquals(
                        Long.parseLong(words.get(1)), Datatype.packExternalSize("external32", 1, named(name)), name);
                untested.remove(name);
            }
        }
        assertEquals(List.of("DATATYPE_NULL"), untested);
    }

    @MpiTest(ranks = 1)
    void integersReduceWithTheirOwnSignAndWidth() throws ReflectiveOperationException {
        for (String name : List.of((UNSIGNED + " " + SIGNED).split(" "))) {
            Datatype type = named(name);
            boolean unsigned = List.of(UNSIGNED.split(" ")).contains(name);
            assertReduces(-1, MPI.MAX, 0, unsigned ? -1 : 0, type);
            assertReduces(-1, MPI.MIN, 0, unsigned ? 0 : -1, type);
            assertReduces(-1, MPI.SUM, 3, 2, type);
            assertReduces(-2, MPI.PROD, 3, -6, type);
            assertReduces(-2, MPI.LAND, 3, 1, type);
            assertReduces(-2, MPI.LXOR, 3, 0, type);
            assertReduces(-2, MPI.BXOR, 3, -3, type);
        }
    }

    private static void assertReduces(int left, Op op, int right, int expected, Datatype type) {
        byte[] result = integer(right, type);
        Comm.reduceLocal(integer(left, type), result, 1, type, op);
        assertArrayEquals(integer(expected, type), result, type::toString);
    }

    private static byte[] integer(int small, Datatype type) {
        byte[] bytes = new byte[(int) type.getSizeBytes()];
        Arrays.fill(bytes, (byte) (small >> 8));
        bytes[ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? 0 : bytes.length - 1] = (byte) small;
        return bytes;
    }

    @MpiTest(ranks = 3)
    void longDoublesKeepDigitsThatADoubleLoses(Intracomm world) {
        ByteBuffer sum = quads(new double[] {1, 0x1p-100, -1}[world.getRank()], -world.getRank());
        ByteBuffer least = quads(2 - world.getRank(), -world.getRank());
        world.allReduce(sum, 2, MPI.LONG_DOUBLE, MPI.SUM);
        world.allReduce(least, 2, Datatype.createF90Real(30, MPI.UNDEFINED), MPI.MIN);
        assertEquals(quads(0x1p-100, -3), sum);
        assertEquals(quads(0, -2), least);

        ByteBuffer product = quads(3, 4);
        Comm.reduceLocal(quads(1, 2), product, 1, MPI.C_LONG_DOUBLE_COMPLEX, MPI.PROD);
        assertEquals(List.of(-5.0, 10.0), List.of(LongDouble.get(product, 0), LongDouble.get(product, 1)));
    }

    private static ByteBuffer quads(double first, double second) {
        ByteBuffer buffer = ByteBuffer.allocate(2 * LongDouble.BYTES);
        LongDouble.put(buffer, 0, first);
        LongDouble.put(buffer, 1, second);
        return buffer;
    }

    @MpiTest(ranks = 1)
    void halfPrecisionReduces() {
        short[] values = halves(3, 4);
        Comm.reduceLocal(halves(1, 2), values, 1, MPI.COMPLEX4, MPI.PROD);
        assertArrayEquals(halves(-5, 10), values);
        Comm.reduceLocal(halves(0.5f, -1), values, 2, MPI.REAL2, MPI.SUM);
        Comm.reduceLocal(halves(-1, 2), values, 2, MPI.REAL2, MPI.MAX);
        assertArrayEquals(halves(-1, 9), values);
    }

    private static short[] halves(float first, float second) {
        return new short[] {Float.floatToFloat16(first), Float.floatToFloat16(second)};
    }

    @MpiTest(ranks = 2)
    void aBufferInEitherByteOrderReducesItsTrueValues(Intracomm world) {
        ByteOrder order = world.getRank() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        DoubleBuffer value = ByteBuffer.allocateDirect(8).order(order).asDoubleBuffer();
        world.allReduce(value.put(0, world.getRank() + 0.25), 1, MPI.DOUBLE, MPI.SUM);
        assertEquals(1.5, value.get(0));
    }

    @MpiTest(ranks = 1)
    void fortranKindsChangeSizeWhereTheStandardSays(Intracomm world) {
        world.setErrhandler(MPI.ERRORS_RETURN);
        int any = MPI.UNDEFINED;
        assertArrayEquals(
                new long[] {1, 2, 2, 4, 4, 8, 8, 16, 16},
                IntStream.of(2, 3, 4, 5, 9, 10, 18, 19, 38)
                        .mapToLong(r -> Datatype.createF90Integer(r).getSizeBytes())
                        .toArray());
        assertArrayEquals(
                new long[] {4, 8, 8, 16, 16},
                IntStream.of(6, 7, 15, 16, 33)
                        .mapToLong(p -> Datatype.createF90Real(p, any).getSizeBytes())
                        .toArray());
        assertArrayEquals(
                new long[] {8, 16, 16, 32, 32},
                IntStream.of(37, 38, 307, 308, 4931)
                        .mapToLong(r -> Datatype.createF90Complex(any, r).getSizeBytes())
                        .toArray());
        expect(MPI.ERR_ARG, () -> Datatype.createF90Integer(39), "39");
        expect(MPI.ERR_ARG, () -> Datatype.createF90Real(34, 1), "34");
        expect(MPI.ERR_ARG, () -> Datatype.createF90Complex(any, any), "both");
        expect(MPI.ERR_TYPE, Datatype.createF90Integer(2)::free, "predefined");

        assertSame(MPI.INTEGER2, Datatype.matchSize(MPI.TYPECLASS_INTEGER, 2));
        assertSame(MPI.REAL8, Datatype.matchSize(MPI.TYPECLASS_REAL, 8));
        assertSame(MPI.COMPLEX8, Datatype.matchSize(MPI.TYPECLASS_COMPLEX, 8));
        expect(MPI.ERR_ARG, () -> Datatype.matchSize(MPI.TYPECLASS_REAL, 3), "3 bytes");
        expect(MPI.ERR_ARG, () -> Datatype.matchSize(9, 4), "class is 9");
    }

    @MpiTest(ranks = 1)
    void pairTypesAreFoundByTheirValueAndIndex() {
        assertSame(MPI.DOUBLE_INT, Datatype.getValueIndex(MPI.DOUBLE, MPI.INT));
        assertSame(MPI.INT2, Datatype.getValueIndex(MPI.C_INT, MPI.C_INT));
        assertSame(MPI.DATATYPE_NULL, Datatype.getValueIndex(MPI.DOUBLE, MPI.LONG));
        assertSame(MPI.DATATYPE_NULL, Datatype.getValueIndex(MPI.INT.dup(), MPI.INT));
    }
}
