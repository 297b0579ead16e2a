package dev.verba.datatype;

import static dev.verba.datatype.CursorPropertiesTest.inParts;
import static dev.verba.datatype.CursorPropertiesTest.pick;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.verba.datatype.RandomTypes.Items;
import java.io.ByteArrayOutputStream;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class External32Test {
    private static final List<BufferKind> KINDS = BufferKind.WRITABLE.stream()
            .filter(kind -> !kind.equals(BufferKind.BOOLEANS))
            .toList();

    @Property(seed = "31", tries = 600)
    void convertsBothWaysInPartsOfAnyLength(@ForAll Random random) {
        Items items = RandomTypes.ofAnyPrimitives(random).items(Items::isWritable);
        ByteArrayOutputStream external = new ByteArrayOutputStream();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        List<TypeMap.Entry> entries = TypeMap.of(items.type()).entries();
        for (int item = 0; item < items.count(); item++) {
            for (TypeMap.Entry entry : entries) {
                for (int done = 0; done < entry.bytes(); done += entry.alignment()) {
                    drawValue(entry.owner(), entry.alignment(), random, external, packed);
                }
            }
        }
        Placed placed = new Placed(items, pick(KINDS, random), random);
        External32Converter converter = new External32Converter(placed.open(true), items.type());
        assertEquals(external.size(), converter.length());
        assertEquals(external.size(), items.count() * External32.size(items.type()));
        try (Frame in = new Frame(external.toByteArray());
                Frame out = new Frame(external.size())) {
            inParts(external.size(), random, bytes -> converter.unpack(in.address() + converter.position(), bytes));
            placed.expectWritten(0, packed.toByteArray());
            placed.verify();
            converter.seek(0);
            converter.requireFit();
            inParts(external.size(), random, bytes -> converter.pack(out.address() + converter.position(), bytes));
            assertArrayEquals(external.toByteArray(), out.contents());
        }
    }

    /** Draws a value that fits, and writes both of its forms. */
    private static void drawValue(
            Primitive owner, int width, Random random, ByteArrayOutputStream external, ByteArrayOutputStream packed) {
        byte[] bigEndian = new byte[width];
        random.nextBytes(bigEndian);
        int dropped = List.of(Primitive.C_LONG, Primitive.UNSIGNED_LONG, Primitive.WCHAR)
                        .contains(owner)
                ? width / 2
                : 0;
        Arrays.fill(bigEndian, 0, dropped, (byte) (owner == Primitive.C_LONG && bigEndian[dropped] < 0 ? -1 : 0));
        if (owner.name().matches(".*(BOOL|LOGICAL).*")) {
            Arrays.fill(bigEndian, (byte) 0);
            bigEndian[width - 1] = (byte) random.nextInt(2);
        }
        external.write(bigEndian, dropped, width - dropped);
        for (int i = 0; i < width; i++) {
            packed.write(bigEndian[ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? i : width - 1 - i]);
        }
    }

    @Test
    void seeksOnlyBetweenValues() {
        Type type = Type.of(Primitive.C_LONG);
        Cursor data = new Cursor();
        data.open(new long[] {1, -2}, 2, type.compile(), false);
        External32Converter converter = new External32Converter(data, type);
        assertThrows(IllegalArgumentException.class, () -> converter.seek(3));
        converter.seek(4);
        try (Frame out = new Frame(4)) {
            converter.pack(out.address(), 4);
            assertArrayEquals(new byte[] {-1, -1, -1, -2}, out.contents());
        }
    }

    @Property(seed = "32", tries = 1000)
    void theCounterpartIsTheTypeMapWithExternalSizes(@ForAll Random random) {
        Type type = RandomTypes.ofAnyPrimitives(random).type(random.nextInt(4));
        TypeMap expected = TypeMap.of(type, true);
        Type counterpart = External32.counterpart(type);
        assertArrayEquals(expected.offsets(2), TypeMap.of(counterpart).offsets(2));
        assertEquals(expected.lowerBound(), counterpart.lowerBound());
        assertEquals(expected.extent(), counterpart.extent());
        assertEquals(External32.size(type), counterpart.size());
    }
}
