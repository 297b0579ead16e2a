package dev.verba.datatype;

import static dev.verba.datatype.TypeTest.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.DatatypeException.Problem;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WireFormTest {
    private static final Type BYTE = Type.of(Primitive.BYTE);

    @Property(seed = "51", tries = 500)
    void aTypeArrivesWhole(@ForAll Random random) {
        Type type = RandomTypes.ofAnyPrimitives(random).type(random.nextInt(4));
        byte[] form = WireForm.encode(type);
        Type arrived = WireForm.decode(form);
        assertEquals(TypeMap.of(type), TypeMap.of(arrived));
        assertEquals(type.outline(), arrived.outline());
        assertThrows(DatatypeException.class, () -> WireForm.decode(Arrays.copyOf(form, random.nextInt(form.length))));
        assertRefused(Problem.TYPE, "follow its end", () -> WireForm.decode(Arrays.copyOf(form, form.length + 1)));
    }

    @Property(seed = "52", tries = 1500)
    void damageGivesARefusalOrAValidType(@ForAll Random random) {
        byte[] form = WireForm.encode(RandomTypes.ofAnyPrimitives(random).type(3));
        form[random.nextInt(form.length)] = (byte) random.nextInt();
        Type arrived;
        try {
            arrived = WireForm.decode(form);
        } catch (DatatypeException refused) {
            return;
        }
        assertEquals(arrived.size(), arrived.compile().size());
        assertEquals(
                arrived.outline(), WireForm.decode(WireForm.encode(arrived)).outline());
    }

    @Test
    void extremeNumbersAndFortranTypesSurvive() {
        Type[] members = {
            FortranTypes.real(7, FortranTypes.UNDEFINED), FortranTypes.complex(20, 1), FortranTypes.integer(3)
        };
        long[] places = {Long.MIN_VALUE, Long.MAX_VALUE, 0};
        Type type = Type.struct(new long[] {0, 0, 1}, places, members);
        Type arrived = WireForm.decode(WireForm.encode(type));
        assertArrayEquals(places, ((Tree.Struct) arrived.tree()).displacementBytes());
        assertEquals(type.outline(), arrived.outline());
    }

    @Test
    void sharedSubtreesAreVisitedOnce() {
        Type type = Type.of(Primitive.C_LONG);
        for (int level = 0; level < 35; level++) {
            type = Type.struct(new long[] {1, 1, 1, 1}, new long[4], new Type[] {type, type, BYTE, type});
        }
        byte[] form = WireForm.encode(type);
        assertTrue(form.length < 35 * 20, form.length + " bytes");
        assertEquals(type.size(), WireForm.decode(form).size());
        assertEquals(
                type.size() - 4 * Math.powExact(3L, 35),
                External32.counterpart(type).size());
        assertEquals(External32.counterpart(type).size(), External32.size(type));
        assertEquals(101, type.outline().lines().count());
    }

    @Test
    void aRegularIndexListTakesAByteABlock() {
        Type type = Type.indexedBlock(
                1, LongStream.range(0, 10_000).map(i -> 50 * i).toArray(), BYTE);
        assertTrue(WireForm.encode(type).length < 10_020);
        assertTrue(type.outline().contains("700, 750, ... 9984 more]"), type.outline());
    }

    @Test
    void theDeepestTypeTravels() {
        Type type = Type.of(Primitive.WCHAR);
        for (int level = 0; level < Type.MAX_DEPTH; level++) {
            type = Type.struct(new long[] {1, 1}, new long[] {2, 0}, new Type[] {type, BYTE});
        }
        Type arrived = WireForm.decode(WireForm.encode(type));
        assertEquals(Type.MAX_DEPTH + 2, External32.counterpart(arrived).size());
        assertEquals(Type.MAX_DEPTH + 2, External32.size(arrived));
    }

    @Test
    void formsPastTheLimitsAreRefused() {
        assertRefused(Problem.TYPE, "nested 1001 deep", () -> WireForm.decode(dups(Type.MAX_DEPTH + 1, true)));
        assertRefused(Problem.TYPE, "too intricate", () -> WireForm.decode(dups(WireForm.MAX_TYPES + 1, false)));
        assertRefused(Problem.TYPE, "too intricate", () -> WireForm.decode(new byte[WireForm.MAX_BYTES + 1]));
    }

    /** The start of a form: calls of dup, each on the one before or all on BYTE. */
    private static byte[] dups(int count, boolean nested) {
        byte tag = WireForm.encode(Type.dup(BYTE))[0];
        ByteArrayOutputStream form = new ByteArrayOutputStream();
        for (int i = 0; i < count; i++) {
            int zigzag = nested ? 2 * (Primitive.values().length - 1 + i) : 0;
            form.writeBytes(new byte[] {tag, (byte) (zigzag | 0x80), (byte) (zigzag >> 7)});
        }
        return form.toByteArray();
    }
}
