package dev.verba.datatype;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.DatatypeException.Problem;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class TypeTest {
    private static final Type BYTE = Type.of(Primitive.BYTE);
    private static final Type INT = Type.of(Primitive.INT);
    private static final Type DOUBLE = Type.of(Primitive.DOUBLE);

    @Property(seed = "11", tries = 3000)
    void boundsAndElementsAreThoseOfTheTypeMap(@ForAll Random random) {
        Type type = RandomTypes.ofAnyPrimitives(random).type(random.nextInt(5));
        TypeMap map = TypeMap.of(type);
        IntSummaryStatistics data = Arrays.stream(map.offsets(1)).summaryStatistics();
        boolean empty = data.getCount() == 0;
        assertBounds(
                type,
                data.getCount(),
                map.lowerBound(),
                map.extent(),
                empty ? 0 : data.getMin(),
                empty ? 0 : data.getMax() + 1L - data.getMin());
        if (!empty) {
            List<Primitive> owners =
                    map.entries().stream().map(TypeMap.Entry::owner).distinct().toList();
            assertEquals(
                    owners.size() == 1 ? owners.getFirst() : null,
                    type.compile().element());
        }
        long bytes = 0;
        for (int i = 0; i < 2 * map.entries().size(); i++) {
            assertEquals(i, type.elements(bytes));
            int entryBytes = map.entries().get(i % map.entries().size()).bytes();
            if (entryBytes > 1) {
                assertEquals(-1, type.elements(bytes + 1 + random.nextInt(entryBytes - 1)));
            }
            bytes += entryBytes;
        }
    }

    @Test
    void boundsOfWellKnownTypes() {
        assertBounds(Type.of(Primitive.SHORT_INT), 6, 0, 8, 0, 8);
        assertBounds(Type.of(Primitive.DOUBLE_INT), 12, 0, 16, 0, 12);
        assertBounds(Type.vector(64, 1, -1, INT), 256, -252, 256, -252, 256);
        assertBounds(Type.contiguous(0, INT), 0, 0, 0, 0, 0);
        assertBounds(Type.indexed(longs(0), longs(5), DOUBLE), 0, 0, 0, 0, 0);
        assertBounds(Type.struct(longs(), longs(), new Type[0]), 0, 0, 0, 0, 0);
        assertBounds(Type.resized(Type.hindexed(longs(3), longs(1), BYTE), 0, 4), 3, 0, 4, 1, 3);
        assertBounds(Type.contiguous(2, Type.resized(Type.contiguous(8, INT), 0, 4)), 64, 0, 8, 0, 36);
        assertBounds(Type.contiguous(2, Type.resized(INT, -3, 9)), 8, -3, 18, 0, 13);
        assertBounds(Type.contiguous(3, Type.resized(Type.contiguous(0, INT), 0, 4)), 0, 0, 12, 0, 0);
    }

    @Test
    void aStructIsPaddedUnlessAMemberWasResized() {
        assertBounds(Type.struct(longs(1, 1), longs(0, 8), new Type[] {DOUBLE, BYTE}), 9, 0, 16, 0, 9);
        assertBounds(
                Type.struct(longs(1, 1), longs(0, 8), new Type[] {Type.resized(DOUBLE, 0, 5), BYTE}), 9, 0, 5, 0, 9);
    }

    @Test
    void theTreeKeepsItsArgumentsWhateverCallersDoToTheArrays() {
        long[] lengths = {1, 0, 2};
        Type type = Type.struct(lengths, longs(0, 99, 8, 7), new Type[] {INT, BYTE, DOUBLE});
        lengths[0] = 5;
        ((Tree.Struct) type.tree()).displacementBytes()[0] = 5;
        Tree.Struct tree = (Tree.Struct) type.tree();
        assertArrayEquals(longs(1, 0, 2), tree.blockLengths());
        assertArrayEquals(longs(0, 99, 8), tree.displacementBytes());
        assertArrayEquals(new Type[] {INT, BYTE, DOUBLE}, tree.types());
        assertEquals(new Tree.Vector(0, 2, -3, INT), Type.vector(0, 2, -3, INT).tree());
    }

    @Test
    void plansAreFlat() {
        assertPlan("48", Type.vector(3, 2, 2, DOUBLE));
        assertPlan("12", Type.struct(longs(1, 0, 1), longs(0, 50, 8), new Type[] {DOUBLE, BYTE, INT}));
        assertPlan("12 x (8) every 16", Type.hvector(3, 1, 64, Type.vector(4, 1, 2, DOUBLE)));
        assertPlan("3 x (8) every -12", Type.indexed(longs(2, 2, 0, 2), longs(9, 6, 1, 3), INT));
    }

    @Test
    void hugeCountsCostNothing() {
        Type huge = Type.vector(1L << 28, 1, 3, Type.vector(1L << 28, 1, 2, BYTE));
        assertEquals(1L << 56, huge.compile().size());
        assertEquals((1L << 55) + 1, huge.elements((1L << 55) + 1));

        Cursor cursor = new Cursor();
        cursor.open(
                new byte[] {1, 2, 3},
                1L << 30,
                Type.resized(Type.hvector(1L << 30, 3, 0, BYTE), 0, 0).compile(),
                false);
        cursor.seek((3L << 60) - 4);
        assertArrayEquals(new byte[] {3, 1, 2, 3}, Frame.packed(cursor));
    }

    @Test
    void sharedSubtreesAreNotExpanded() {
        Type type = Type.hindexed(longs(1, 2), longs(0, 2), BYTE);
        for (int level = 0; level < 35; level++) {
            type = Type.struct(longs(1, 1, 1), longs(0, 1, 0), new Type[] {type, type, type});
        }
        Cursor cursor = new Cursor();
        cursor.open(Arrays.copyOf(new byte[] {1, 2, 3, 4, 5}, 39), 1, type.compile(), false);
        assertEquals(Math.powExact(3L, 36), cursor.length());
        cursor.seek(cursor.length() - 6);
        assertArrayEquals(new byte[] {2, 4, 5, 1, 3, 4}, Frame.packed(cursor));
    }

    @Test
    void theDeepestTypeWorksAndADeeperOneIsRefused() {
        Type type = BYTE;
        for (int level = 0; level < Type.MAX_DEPTH; level++) {
            type = Type.struct(longs(1, 1), longs(2, 0), new Type[] {type, BYTE});
        }
        byte[] memory = new byte[2 * Type.MAX_DEPTH + 1];
        new Random(12).nextBytes(memory);
        Cursor cursor = new Cursor();
        cursor.open(memory, 1, type.compile(), false);
        byte[] packed = Frame.packed(cursor);
        for (int i = 0; i <= Type.MAX_DEPTH; i++) {
            assertEquals(memory[2 * (Type.MAX_DEPTH - i)], packed[i]);
        }
        assertEquals(1, type.elements(1));
        Type deepest = type;
        assertRefused(Problem.TYPE, "the limit is 1000", () -> Type.contiguous(1, deepest));
    }

    @Test
    void badArgumentsAreRefused() {
        assertRefused(Problem.COUNT, "count is -1", () -> Type.contiguous(-1, INT));
        assertRefused(Problem.COUNT, "count is -2", () -> Type.hvector(-2, 1, 1, INT));
        assertRefused(Problem.COUNT, "block length is -3", () -> Type.vector(1, -3, 1, INT));
        assertRefused(Problem.COUNT, "block 1 is -4", () -> Type.indexed(longs(1, -4), longs(0, 0), INT));
        assertRefused(Problem.ARGUMENT, "only 1 displacements", () -> Type.hindexed(longs(1, 1), longs(0), INT));
        assertRefused(Problem.ARGUMENT, "only 0 types", () -> Type.struct(longs(1), longs(0), new Type[0]));
        assertRefused(Problem.TYPE, "block 0 is null", () -> Type.struct(longs(1), longs(0), new Type[1]));
    }

    @Test
    void overflowIsRefused() {
        long big = Long.MAX_VALUE - 2;
        List<Executable> constructors = List.of(
                () -> Type.contiguous(big, INT),
                () -> Type.vector(2, 1, big, INT),
                () -> Type.hvector(2, 1, big, INT),
                () -> Type.hvector(big, 1, 0, INT),
                () -> Type.indexed(longs(1), longs(big), INT),
                () -> Type.hindexed(longs(1, 1), longs(-big, 9), INT),
                () -> Type.struct(longs(1, 1), longs(0, big), new Type[] {DOUBLE, BYTE}),
                () -> Type.resized(INT, big, 3));
        constructors.forEach(constructor -> assertRefused(Problem.ARGUMENT, "overflow", constructor));
    }

    static void assertRefused(Problem problem, String words, Executable call) {
        DatatypeException refusal = assertThrows(DatatypeException.class, call);
        assertEquals(problem, refusal.problem());
        assertTrue(refusal.getMessage().contains(words), refusal.getMessage());
    }

    private static void assertPlan(String outline, Type type) {
        assertEquals(outline, type.compile().toString());
    }

    private static void assertBounds(Type type, long... expected) {
        assertArrayEquals(
                expected,
                longs(type.size(), type.lowerBound(), type.extent(), type.trueLowerBound(), type.trueExtent()));
    }

    private static long[] longs(long... values) {
        return values;
    }
}
