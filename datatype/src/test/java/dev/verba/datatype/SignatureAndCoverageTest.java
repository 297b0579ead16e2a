package dev.verba.datatype;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.RandomTypes.Items;
import dev.verba.datatype.storage.RowBox;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SignatureAndCoverageTest {
    private static final Type INT = Type.of(Primitive.INT);
    private static final Type DOUBLE = Type.of(Primitive.DOUBLE);
    private static final int MIDDLE = 1 << 16;

    @Property(seed = "7", tries = 300)
    void aPrefixHashesAsTheFlatListOfItsElements(@ForAll Random random) {
        List<Primitive> scalars = List.of(Primitive.BYTE, Primitive.INT, Primitive.FLOAT, Primitive.DOUBLE);
        Items items = new RandomTypes(random, scalars).items(some -> some.bytes() > 0);
        List<Type> elements = new ArrayList<>();
        for (int item = 0; item < items.count(); item++) {
            TypeMap.of(items.type()).entries().forEach(entry -> elements.add(Type.of(entry.owner())));
        }
        List<Type> prefix = elements.subList(0, 1 + random.nextInt(elements.size()));
        Type flat = struct(prefix.toArray(Type[]::new));
        assertEquals(flat.signatureHash(flat.size()), items.type().signatureHash(flat.size()));
        if (prefix.getLast().size() > 1) {
            assertEquals(-1, items.type().signatureHash(flat.size() - 1));
        }
        prefix.set(random.nextInt(prefix.size()), Type.of(Primitive.LONG));
        Type other = struct(prefix.toArray(Type[]::new));
        assertNotEquals(flat.signatureHash(flat.size()), other.signatureHash(other.size()));
    }

    @Test
    void orderCountsAndAPairIsItsParts() {
        assertNotEquals(
                struct(INT, DOUBLE).signatureHash(12), struct(DOUBLE, INT).signatureHash(12));
        assertEquals(
                struct(DOUBLE, INT).signatureHash(20),
                Type.of(Primitive.DOUBLE_INT).signatureHash(20));
        assertEquals(INT.signatureHash(1L << 50), Type.of(Primitive.INT2).signatureHash(1L << 50));
    }

    @Test
    void aSignatureIsSaidInFewWords() {
        assertEquals("12 INT", Type.vector(3, 2, 5, INT).signatureText(2));
        assertEquals(
                "4 {1 INT, 3 DOUBLE}",
                Type.contiguous(2, struct(INT, Type.contiguous(3, DOUBLE))).signatureText(2));
        Type wide = struct(Stream.iterate(INT, last -> last.equals(INT) ? DOUBLE : INT)
                .limit(1000)
                .toArray(Type[]::new));
        assertTrue(wide.signatureText(1).matches(".{100,130}\\.\\.\\.}"), wide.signatureText(1));
    }

    @Property(seed = "8", tries = 300)
    void coveragesOverlapWhereTheTypeMapsShareAByte(@ForAll Random random) {
        RandomTypes types = RandomTypes.ofAnyPrimitives(random);
        Items one = types.items(SignatureAndCoverageTest::fits);
        Items other = types.items(SignatureAndCoverageTest::fits);
        int shift = random.nextInt(24);
        byte[] memory = new byte[2 * MIDDLE];
        boolean apart = Collections.disjoint(
                new HashSet<>(one.offsets()),
                other.offsets().stream().map(offset -> offset + shift).toList());
        Coverage first = new Coverage(memory, MIDDLE, one.count(), one.type().compile());
        Coverage second =
                new Coverage(memory, MIDDLE + shift, other.count(), other.type().compile());
        assertEquals(!apart, first.overlaps(second));

        long before = first.checksum();
        int changed = random.nextInt(32);
        memory[MIDDLE + changed] = 1;
        assertEquals(one.offsets().contains(changed), first.checksum() != before);
    }

    @Test
    void viewsOfOneMemoryOverlapAndEqualArraysDoNot() {
        int[] array = new int[8];
        assertTrue(ints(array, 5).overlaps(ints(IntBuffer.wrap(array).slice(4, 4), 4)));
        assertFalse(ints(array, 4).overlaps(ints(IntBuffer.wrap(array).slice(4, 4), 4)));
        assertFalse(ints(array, 8).overlaps(ints(array.clone(), 8)));
        ByteBuffer direct = ByteBuffer.allocateDirect(32);
        assertTrue(ints(direct, 5).overlaps(ints(direct.asIntBuffer().slice(4, 4), 4)));
        assertFalse(ints(direct, 4).overlaps(ints(direct.asIntBuffer().slice(4, 4), 4)));
    }

    private static Coverage ints(Object buffer, int count) {
        return new Coverage(buffer, 0, count, INT.compile());
    }

    private static boolean fits(Items items) {
        return items.offsets().stream().allMatch(offset -> Math.abs(offset) < MIDDLE / 2);
    }

    private static Type struct(Type... members) {
        long[] ones = new long[members.length];
        Arrays.fill(ones, 1);
        return Type.struct(ones, new long[members.length], members);
    }

    @Property(tries = 200, seed = "7")
    void boxesOfOneNestedArrayOverlapWhereTheirRangesDo(@ForAll Random random) {
        RowBox whole = RowBox.of(new int[4][4][4]);
        int[][] starts = {random.ints(3, 0, 3).toArray(), random.ints(3, 0, 3).toArray()};
        int[][] sizes = {random.ints(3, 1, 3).toArray(), random.ints(3, 1, 3).toArray()};
        Coverage[] boxes = new Coverage[2];
        for (int i = 0; i < 2; i++) {
            RowBox box = whole.box(starts[i], sizes[i]);
            boxes[i] =
                    new Coverage(box, 0, box.elements(), Type.of(Primitive.INT).compile());
        }
        boolean meet = true;
        for (int d = 0; d < 3; d++) {
            meet &= starts[0][d] < starts[1][d] + sizes[1][d] && starts[1][d] < starts[0][d] + sizes[0][d];
        }
        assertEquals(meet, boxes[0].overlaps(boxes[1]));
    }
}
