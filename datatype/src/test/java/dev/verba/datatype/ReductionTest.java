package dev.verba.datatype;

import static dev.verba.datatype.CursorPropertiesTest.inParts;
import static dev.verba.datatype.CursorPropertiesTest.pick;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import dev.verba.datatype.BufferKind.Form;
import dev.verba.datatype.RandomTypes.Items;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReductionTest {
    private static final List<BufferKind> KINDS = BufferKind.WRITABLE.stream()
            .filter(kind -> !kind.equals(BufferKind.BOOLEANS))
            .toList();

    static List<Primitive> modelled() {
        return PlainOperators.MODELLED;
    }

    @ParameterizedTest
    @MethodSource("modelled")
    void everyOperatorAgreesWithPlainJava(Primitive primitive) {
        Random random = new Random(21);
        BufferKind array = new BufferKind(Form.ARRAY, PlainOperators.carrier(primitive), false);
        BufferKind direct = new BufferKind(Form.DIRECT, byte.class, false);
        Items few = Items.of(Type.of(primitive), 3);
        Items many = Items.of(Type.of(primitive), 5000 / primitive.size());
        Items shifted = Items.of(Type.indexed(new long[] {many.count()}, new long[] {-8}, Type.of(primitive)), 1);
        Items moved = Items.of(Type.indexed(new long[] {many.count()}, new long[] {8}, Type.of(primitive)), 1);
        for (Operator operator : Operator.values()) {
            Reduction reduction = operator.on(primitive);
            assertEquals(PlainOperators.isDefined(operator, primitive), reduction != null, operator.name());
            if (reduction != null) {
                assertSame(reduction, operator.on(primitive));
                assertEquals(operator != Operator.REPLACE && operator != Operator.NO_OP, reduction.isCommutative());
                for (BufferKind kind : List.of(array, direct)) {
                    check(operator, few, kind, few, kind, random);
                    check(operator, many, kind, many, kind, random);
                    check(operator, many, kind, null, null, random);
                    check(operator, shifted, kind, moved, kind, random);
                }
                check(operator, many, array, many, direct, random);
                check(operator, many, direct, many, array, random);
            }
        }
    }

    @Property(seed = "22", tries = 1500)
    void reducesAnyLayoutIntoAnyOther(@ForAll Random random) {
        Primitive primitive = pick(modelled(), random);
        Operator operator = pick(
                List.of(Operator.values()).stream()
                        .filter(o -> PlainOperators.isDefined(o, primitive))
                        .toList(),
                random);
        RandomTypes types = new RandomTypes(random, List.of(primitive));
        Items local = types.items(items -> items.bytes() > 0 && items.isWritable());
        Items target = random.nextInt(3) == 0 ? null : types.items(items -> items.bytes() > 0 && items.isWritable());
        check(operator, local, pick(KINDS, random), target, pick(KINDS, random), random);
    }

    @Test
    void reducesALongStridedTypeInPlace() {
        Random random = new Random(23);
        Items column = Items.of(Type.vector(700, 1, -2, Type.of(Primitive.DOUBLE)), 2);
        KINDS.forEach(kind -> check(Operator.SUM, column, kind, null, null, random));
    }

    @Test
    void reducesBooleanArrays() {
        assertArrayEquals(new boolean[] {false, false, false, true}, reduceBooleans(Operator.LAND));
        assertArrayEquals(new boolean[] {false, true, true, false}, reduceBooleans(Operator.LXOR));
        assertArrayEquals(new boolean[] {false, true, true, true}, reduceBooleans(Operator.SUM));
    }

    private static boolean[] reduceBooleans(Operator operator) {
        boolean[] values = {false, false, true, true};
        Cursor local = new Cursor();
        Cursor target = new Cursor();
        local.open(values, 4, Type.of(Primitive.BOOLEAN).compile(), true);
        target.openRange(local, 0, 4);
        try (Frame incoming = new Frame(new byte[] {0, 1, 0, 1})) {
            operator.on(Primitive.BOOLEAN).combine(incoming.address(), true, local, target, 4);
        }
        return values;
    }

    /** With no target items, the reduction is in place. */
    private static void check(
            Operator operator,
            Items localItems,
            BufferKind localKind,
            Items targetItems,
            BufferKind targetKind,
            Random random) {
        Primitive primitive = localItems.type().compile().element();
        Reduction reduction = operator.on(primitive);
        Placed local = new Placed(localItems, localKind, random);
        Placed target = targetItems == null ? local : new Placed(targetItems, targetKind, random);
        Cursor reader = local.open(true);
        Cursor writer = target.open(true);
        int bytes = (int) Math.min(reader.length(), writer.length());
        int unit = reduction.unitBytes();
        byte[] mine = PlainOperators.operands(primitive, bytes / unit, random);
        byte[] theirs = PlainOperators.operands(primitive, bytes / unit, random);
        boolean incomingIsLeft = random.nextBoolean();
        try (Frame initial = new Frame(mine);
                Frame incoming = new Frame(theirs)) {
            reader.unpack(initial.address(), bytes);
            local.expectWritten(0, mine);
            reader.seek(0);
            inParts(
                    bytes / unit,
                    random,
                    units -> reduction.combine(
                            incoming.address() + reader.position(),
                            incomingIsLeft,
                            reader,
                            writer,
                            (long) units * unit));
            assertArrayEquals(theirs, incoming.contents());
        }
        assertEquals(bytes, reader.position());
        assertEquals(bytes, writer.position());
        target.expectWritten(
                0,
                PlainOperators.apply(
                        operator, primitive, incomingIsLeft ? theirs : mine, incomingIsLeft ? mine : theirs));
        target.verify();
        local.verify();
    }
}
