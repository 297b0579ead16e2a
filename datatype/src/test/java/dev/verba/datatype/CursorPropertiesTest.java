package dev.verba.datatype;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.RandomTypes.Items;
import dev.verba.datatype.memory.NativeMemory;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CursorPropertiesTest {
    @Property(seed = "1", tries = 2500)
    void packsWhatTheTypeMapNames(@ForAll Random random) {
        Items items = RandomTypes.ofAnyPrimitives(random).items(_ -> true);
        checkPack(items, pick(BufferKind.ALL, random), random);
    }

    @Property(seed = "2", tries = 2500)
    void unpacksIntoWhatTheTypeMapNamesAndNothingElse(@ForAll Random random) {
        Items items = RandomTypes.ofAnyPrimitives(random).items(Items::isWritable);
        checkUnpack(items, pick(BufferKind.WRITABLE, random), random);
    }

    @Test
    void everyKindOfBufferMovesBlocksOfEveryShortLength() {
        Random random = new Random(3);
        for (int bytes = 1; bytes <= 72; bytes += bytes < 34 ? 1 : 2) {
            Items items = Items.of(Type.hvector(5, bytes, bytes % 3 == 0 ? -80 : 80, Type.of(Primitive.BYTE)), 1);
            for (BufferKind kind : BufferKind.ALL) {
                checkPack(items, kind, random);
                if (!kind.readOnly()) {
                    checkUnpack(items, kind, random);
                }
            }
        }
    }

    @Property(seed = "4", tries = 300)
    void stopsAndResumesAtEveryByte(@ForAll Random random) {
        Items items = RandomTypes.ofAnyPrimitives(random).items(i -> i.bytes() < 200 && i.isWritable());
        Placed placed = new Placed(items, pick(BufferKind.WRITABLE, random), random);
        Cursor cursor = placed.open(true);
        int bytes = items.bytes();
        for (int stop = 0; stop <= bytes; stop++) {
            byte[] fresh = randomBytes(bytes, random);
            try (Frame in = new Frame(fresh);
                    Frame out = new Frame(bytes)) {
                cursor.seek(0);
                cursor.unpack(in.address(), stop);
                cursor.unpack(in.address() + stop, bytes - stop);
                placed.expectWritten(0, fresh);
                placed.verify();
                cursor.seek(0);
                cursor.pack(out.address(), stop);
                cursor.pack(out.address() + stop, bytes - stop);
                assertArrayEquals(placed.stream(0, bytes), out.contents(), placed::toString);
            }
        }
    }

    @Property(seed = "5", tries = 1500)
    void aRangeOfARangeIsThatPartOfTheStream(@ForAll Random random) {
        Items items = RandomTypes.ofAnyPrimitives(random).items(Items::isWritable);
        Placed placed = new Placed(items, pick(BufferKind.WRITABLE, random), random);
        Cursor cursor = placed.open(true);
        int start = 0;
        for (int level = 0; level < 2; level++) {
            int length = (int) cursor.length();
            int from = random.nextInt(length / 2 + 1);
            cursor.seek(random.nextInt(length + 1));
            Cursor range = new Cursor();
            range.openRange(cursor, from, random.nextInt(length - from + 1));
            cursor.close();
            cursor = range;
            start += from;
        }
        byte[] expected = placed.stream(start, (int) cursor.length());
        long address = cursor.address();
        for (int i = 0; address != 0 && i < expected.length; i++) {
            assertEquals(expected[i], NativeMemory.getByte(address + i));
        }
        assertArrayEquals(expected, Frame.packed(cursor), placed::toString);
        byte[] fresh = randomBytes(expected.length, random);
        try (Frame frame = new Frame(fresh)) {
            cursor.seek(0);
            cursor.unpack(frame.address(), fresh.length);
        }
        placed.expectWritten(start, fresh);
        placed.verify();
    }

    @Property(seed = "6", tries = 1500)
    void copiesBetweenAnyTwoLayoutsAndKinds(@ForAll Random random) {
        Items from = RandomTypes.ofAnyPrimitives(random).items(items -> items.bytes() > 0);
        Items to = RandomTypes.ofAnyPrimitives(random).items(items -> items.bytes() > 0 && items.isWritable());
        BufferKind targetKind = pick(BufferKind.WRITABLE, random);
        checkCopy(from, random.nextBoolean() ? targetKind : pick(BufferKind.ALL, random), to, targetKind, random);
    }

    @Test
    void copiesMoreThanTheStagingAreaHolds() {
        Random random = new Random(7);
        Items column = Items.of(Type.vector(1500, 1, 2, Type.of(Primitive.DOUBLE)), 1);
        Items pairs = Items.of(Type.of(Primitive.DOUBLE_INT), 1000);
        for (BufferKind kind : BufferKind.WRITABLE) {
            checkCopy(column, pick(BufferKind.ALL, random), pairs, kind, random);
        }
    }

    private static void checkCopy(Items from, BufferKind sourceKind, Items to, BufferKind targetKind, Random random) {
        Placed source = new Placed(from, sourceKind, random);
        Placed target = new Placed(to, targetKind, random);
        Cursor reader = source.open(false);
        Cursor writer = target.open(true);
        int bytes = Math.min(from.bytes(), to.bytes());
        inParts(bytes, random, part -> writer.copyFrom(reader, part));
        assertEquals(bytes, reader.position());
        assertEquals(bytes, writer.position());
        target.expectWritten(0, source.stream(0, bytes));
        target.verify();
        source.verify();
    }

    private static void checkPack(Items items, BufferKind kind, Random random) {
        Placed placed = new Placed(items, kind, random);
        Cursor cursor = placed.open(false);
        assertEquals(items.bytes(), cursor.length());
        try (Frame frame = new Frame(items.bytes())) {
            inParts(items.bytes(), random, part -> cursor.pack(frame.address() + cursor.position(), part));
            assertArrayEquals(placed.stream(0, items.bytes()), frame.contents(), placed::toString);
        }
        assertEquals(0, cursor.remaining());
        assertTrue(cursor.isAlive());
        placed.verify();
    }

    private static void checkUnpack(Items items, BufferKind kind, Random random) {
        Placed placed = new Placed(items, kind, random);
        Cursor cursor = placed.open(true);
        byte[] message =
                randomBytes(random.nextInt(4) == 0 ? random.nextInt(items.bytes() + 1) : items.bytes(), random);
        try (Frame frame = new Frame(message)) {
            inParts(message.length, random, part -> cursor.unpack(frame.address() + cursor.position(), part));
        }
        placed.expectWritten(0, message);
        placed.verify();
    }

    /** Cuts a total into parts: a single one, or many of random size. */
    static void inParts(int total, Random random, IntConsumer action) {
        int most = random.nextBoolean() ? 0 : 1 + random.nextInt(total + 1);
        for (int left = total; left > 0; ) {
            int part = most == 0 ? left : Math.min(left, random.nextInt(most + 1));
            action.accept(part);
            left -= part;
        }
    }

    static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static byte[] randomBytes(int length, Random random) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
