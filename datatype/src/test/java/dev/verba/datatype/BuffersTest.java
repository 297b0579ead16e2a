package dev.verba.datatype;

import static dev.verba.datatype.TypeTest.assertRefused;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.datatype.BufferKind.Form;
import dev.verba.datatype.DatatypeException.Problem;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuffersTest {
    private static final Type INT = Type.of(Primitive.INT);
    private static final Plan INTS = INT.compile();
    private static final Plan BYTES = Type.of(Primitive.BYTE).compile();

    private final Cursor cursor = new Cursor();

    @Test
    void everyKindEndsAtItsLastByte() {
        for (BufferKind kind : BufferKind.ALL) {
            Object buffer = kind.hold(new byte[32], 0).buffer();
            cursor.open(buffer, 32, BYTES, false);
            assertRefused(Problem.BUFFER, "has 32 bytes, but needs 33", () -> cursor.open(buffer, 33, BYTES, false));
            assertEquals(0, cursor.length());
            assertRefused(
                    Problem.BUFFER,
                    "needs 36",
                    () -> cursor.open(buffer, 1, Type.vector(2, 1, 8, INT).compile(), false));
            if (kind.readOnly()) {
                assertRefused(Problem.BUFFER, "read-only", () -> cursor.open(buffer, 1, BYTES, true));
            }
        }
    }

    @Test
    void onlyASliceReachesBackAndOnlyIntoItsParent() {
        for (BufferKind kind : BufferKind.ALL) {
            Object buffer = kind.hold(new byte[32], 16).buffer();
            if (kind.reachesBack()) {
                cursor.open(buffer, 1, byteAt(-16), false);
            }
            // The test's heap views start 3 bytes into their array, which is their bound.
            boolean view = kind.form() == Form.HEAP_VIEW || kind.form() == Form.HEAP_VIEW_FOREIGN;
            Plan outside = byteAt(!kind.reachesBack() ? -1 : view ? -20 : -17);
            assertRefused(Problem.BUFFER, "before its start", () -> cursor.open(buffer, 1, outside, false));
        }
    }

    @Test
    void aSliceOfASliceReachesTheOutermostParent() {
        IntBuffer parent = direct(1, 2, 3, 4, 5);
        IntBuffer slice = Slices.of(Slices.of(Slices.of(parent, 1), 2), 0);
        assertArrayEquals(
                new int[] {4, 3, 2, 1},
                sent(slice, 1, Type.vector(4, 1, -1, INT).compile()));
        assertRefused(Problem.BUFFER, "12 bytes before", () -> cursor.open(slice, 1, byteAt(-13), false));
        assertRefused(
                Problem.BUFFER,
                "0 bytes before",
                () -> cursor.open(direct(1, 2, 3).slice(2, 1), 1, byteAt(-1), false));
    }

    @Test
    void aSliceReachesBackAfterItsParentViewIsCollected() {
        IntBuffer end = Slices.of(direct(1, 2, 3), 3);
        System.gc();
        assertArrayEquals(
                new int[] {1},
                sent(end, 1, Type.indexed(new long[] {1}, new long[] {-3}, INT).compile()));
    }

    @Test
    void slicingSharesMemoryAndRepositionsTheSource() {
        IntBuffer parent = direct(1, 2, 3, 4).limit(1);
        IntBuffer slice = Slices.of(parent, 2).put(0, 9);
        assertEquals(List.of(2, 4, 9, 2), List.of(parent.position(), parent.limit(), parent.get(2), slice.capacity()));
        int[] array = {1, 2, 3};
        assertEquals(2, Slices.of(array, 1).put(0, 7).capacity());
        assertArrayEquals(new int[] {1, 7, 3}, array);
        assertEquals(ByteOrder.nativeOrder(), Slices.of(new byte[4], 1).order());
        assertEquals(
                ByteOrder.nativeOrder(),
                Slices.of(ByteBuffer.allocate(4).order(BufferKind.FOREIGN), 4).order());
        assertThrows(IndexOutOfBoundsException.class, () -> Slices.of(array, 4));
        assertThrows(IllegalArgumentException.class, () -> Slices.of(parent, -1));
    }

    @Test
    void aHeapBufferStartsAtItsArrayOffsetAndEndsWithItsArray() {
        int[] array = {1, 2, 3, 4};
        assertArrayEquals(new int[] {1}, sent(IntBuffer.wrap(array, 2, 2), 1, INTS));
        assertArrayEquals(new int[] {2, 3, 4}, sent(IntBuffer.wrap(array).slice(1, 1), 3, INTS));
    }

    @Test
    void aTypedBufferSendsItsValuesWhateverItsOrder() {
        IntBuffer foreign = ByteBuffer.allocateDirect(8)
                .order(BufferKind.FOREIGN)
                .asIntBuffer()
                .put(258)
                .put(-3);
        assertArrayEquals(new int[] {258, -3}, sent(foreign, 2, INTS));
        cursor.open(foreign, 2, INTS, false);
        assertEquals(0, cursor.address());
    }

    @Test
    void whatIsNoBufferIsRefusedUnlessThereAreNoBytes() {
        assertRefused(Problem.BUFFER, "null", () -> cursor.open(null, 1, INTS, false));
        assertRefused(Problem.BUFFER, "Span.of(array)", () -> cursor.open(new double[2][2], 1, INTS, false));
        assertRefused(Problem.BUFFER, "Integer[]", () -> cursor.open(new Integer[2], 1, INTS, false));
        assertRefused(Problem.BUFFER, "String", () -> cursor.open("text", 1, INTS, false));
        assertRefused(Problem.BUFFER, "char[]", () -> cursor.open(CharBuffer.wrap("text"), 1, INTS, false));
        for (Object anything : Arrays.asList(null, 7, new double[2][2])) {
            cursor.open(anything, 0, INTS, true);
            assertEquals(0, Frame.packed(cursor).length);
            cursor.open(anything, 5, Type.contiguous(0, INT).compile(), true);
            assertEquals(0, cursor.length());
        }
    }

    @Test
    void badCountsAreRefused() {
        int[] array = new int[4];
        assertRefused(Problem.COUNT, "-1", () -> cursor.open(array, -1, INTS, false));
        assertRefused(Problem.COUNT, "overflow", () -> cursor.open(array, (1L << 62) + 1, INTS, false));
        assertRefused(
                Problem.COUNT,
                "overflow",
                () -> cursor.open(array, 5, Type.resized(INT, 0, 1L << 62).compile(), false));
        assertRefused(Problem.COUNT, "overflow", () -> cursor.open(array, 9, byteAt(Long.MAX_VALUE - 4), false));
    }

    @Test
    void aCursorNeverLeavesItsRange() {
        cursor.open(new int[4], 2, INTS, true);
        try (Frame frame = new Frame(16)) {
            assertThrows(IndexOutOfBoundsException.class, () -> cursor.unpack(frame.address(), 9));
            assertThrows(IndexOutOfBoundsException.class, () -> cursor.pack(frame.address(), -1));
        }
        assertThrows(IndexOutOfBoundsException.class, () -> cursor.seek(9));
        assertThrows(IndexOutOfBoundsException.class, () -> new Cursor().openRange(cursor, 4, 5));
    }

    @Test
    void aClosedArenaIsNoticed() {
        for (int form = 0; form < 3; form++) {
            Object buffer;
            Cursor range = new Cursor();
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment memory = arena.allocate(8);
                buffer = List.of(
                                memory,
                                memory.asByteBuffer(),
                                memory.asByteBuffer().order(BufferKind.FOREIGN).asIntBuffer())
                        .get(form);
                cursor.open(buffer, 2, INTS, true);
                range.openRange(cursor, 4, 4);
                assertTrue(range.isAlive());
                assertEquals(arena.scope(), range.scope());
            }
            assertFalse(cursor.isAlive());
            assertFalse(range.isAlive());
            assertRefused(Problem.BUFFER, "closed", () -> cursor.open(buffer, 2, INTS, true));
            assertTrue(cursor.isAlive(), "a refused cursor holds nothing");
        }
    }

    @Test
    void onlyContiguousOffHeapBytesHaveAnAddress() {
        IntBuffer buffer = direct(1, 2, 3, 4, 5);
        MemorySegment memory = MemorySegment.ofBuffer(buffer);
        cursor.open(buffer, 1, Type.vector(2, 2, 3, INT).compile(), false);
        assertEquals(0, cursor.address());
        assertEquals(memory.scope(), cursor.scope());
        cursor.seek(9);
        assertEquals(memory.address() + 13, cursor.address());
        cursor.openNative(memory.address(), 8);
        assertEquals(memory.address(), cursor.address());
        assertNull(cursor.scope());
        cursor.open(new int[2], 2, INTS, false);
        assertEquals(0, cursor.address());
        assertNull(cursor.scope());
    }

    @Test
    void theSameStartIsSeenThroughAnyWrapper() {
        int[] array = new int[4];
        IntBuffer buffer = direct(1, 2);
        assertTrue(startTogether(array, IntBuffer.wrap(array)));
        assertTrue(startTogether(
                Slices.of(array, 1).asReadOnlyBuffer(),
                MemorySegment.ofArray(array).asSlice(4)));
        assertTrue(startTogether(buffer.asReadOnlyBuffer(), MemorySegment.ofBuffer(buffer)));
        assertFalse(startTogether(array, new int[4]));
        assertFalse(startTogether(IntBuffer.allocate(4).asReadOnlyBuffer(), array));
        assertFalse(startTogether(array, Slices.of(array, 1)));
        assertFalse(startTogether(buffer, Slices.of(buffer, 1)));
        assertFalse(new Cursor().hasSameStart(new Cursor()));
    }

    @Test
    void aBufferIsHeldUntilTheCursorCloses() {
        WeakReference<Object> buffer = openOnAFreshSlice();
        System.gc();
        assertFalse(buffer.refersTo(null));
        cursor.close();
        System.gc();
        assertTrue(buffer.refersTo(null));
    }

    private WeakReference<Object> openOnAFreshSlice() {
        IntBuffer slice = Slices.of(direct(1, 2), 1);
        cursor.open(slice, 1, INTS, false);
        return new WeakReference<>(slice);
    }

    @Test
    void offsetsAndPositionsPassFourGibibytes(@TempDir Path folder) throws IOException {
        long far = 5L << 30;
        try (Arena arena = Arena.ofConfined();
                FileChannel sparse = FileChannel.open(
                        folder.resolve("sparse"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
            MemorySegment memory = sparse.map(FileChannel.MapMode.READ_WRITE, 0, 2 * far + 4, arena);
            Cursor source = new Cursor();
            source.open(new int[] {1, 2, 3, 4}, 4, INTS, false);
            cursor.open(memory, 1, Type.hvector(3, 1, far, INT).compile(), true);
            cursor.copyFrom(source, 12);
            cursor.open(memory, far / 8 + 2, Type.resized(INT, 0, 8).compile(), true);
            cursor.seek(far / 2 + 4);
            cursor.copyFrom(source, 4);
            assertEquals(3, memory.get(JAVA_INT, 2 * far));
            cursor.open(memory, far / 2, INTS, false);
            cursor.openRange(cursor, far, 12);
            assertArrayEquals(new int[] {2, 0, 4}, ints(Frame.packed(cursor)));
        }
    }

    private static boolean startTogether(Object first, Object second) {
        Cursor a = new Cursor();
        Cursor b = new Cursor();
        a.open(first, 1, INTS, false);
        b.open(second, 1, INTS, false);
        assertEquals(a.hasSameStart(b), b.hasSameStart(a));
        return a.hasSameStart(b);
    }

    private int[] sent(Object buffer, int count, Plan plan) {
        cursor.open(buffer, count, plan, false);
        return ints(Frame.packed(cursor));
    }

    private static int[] ints(byte[] packed) {
        return MemorySegment.ofArray(packed).toArray(JAVA_INT.withByteAlignment(1));
    }

    private static Plan byteAt(long displacement) {
        return Type.hindexed(new long[] {1}, new long[] {displacement}, Type.of(Primitive.BYTE))
                .compile();
    }

    private static IntBuffer direct(int... values) {
        return ByteBuffer.allocateDirect(4 * values.length)
                .order(ByteOrder.nativeOrder())
                .asIntBuffer()
                .put(0, values);
    }
}
