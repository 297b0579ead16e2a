package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A span reduces the values that the program sees, or is refused. */
class SpanValuesTest {
    private static final ByteOrder FOREIGN =
            ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    private static final Cluster PAIR = Cluster.simulated(2).seeds(1);
    private static final Cluster ALONE = Cluster.simulated(1).seeds(1);

    record Shade(byte red, byte green) {}

    record Sample(byte flag, double value) {}

    private static byte[] oppositeSigns(Comm world) {
        return world.getRank() == 0 ? new byte[] {-1, 2} : new byte[] {1, -2};
    }

    @Test
    void everySpanOfJavaBytesIsSigned() {
        PAIR.run(world -> {
            Datatype ofLayout = Datatype.of(JAVA_BYTE).dup();
            List<Function<byte[], Span>> forms = List.of(
                    Span::of,
                    bytes -> Span.of(bytes, 0, 2),
                    bytes -> Span.of(bytes).slice(0, 2),
                    bytes -> Span.of(ByteBuffer.wrap(bytes).order(FOREIGN)),
                    bytes -> Span.of(MemorySegment.ofArray(bytes)),
                    bytes -> Span.of(bytes, ofLayout),
                    bytes -> Span.of(bytes, Datatype.of(Shade.class)));
            for (Function<byte[], Span> form : forms) {
                byte[] data = oppositeSigns(world);
                byte[] result = new byte[2];
                world.iAllReduce(form.apply(data), form.apply(result), MPI.MIN).waitFor();
                assertArrayEquals(new byte[] {-1, -2}, result);
                Comm.reduceLocal(form.apply(new byte[] {3, -3}), form.apply(result), MPI.MAX);
                assertArrayEquals(new byte[] {3, -2}, result);
                world.scan(form.apply(data), MPI.MAX);
                assertArrayEquals(new byte[] {(byte) (2 * world.getRank() - 1), 2}, data);
            }
            byte[] own = oppositeSigns(world);
            RecordArray<Shade> shades = RecordArray.of(new Shade[] {new Shade(own[0], own[1])});
            world.allReduce(Span.of(shades), MPI.MAX);
            assertEquals(new Shade((byte) 1, (byte) 2), shades.getFirst());
        });
    }

    @Test
    void theOtherArraysHaveJavasSignsToo() {
        PAIR.run(world -> {
            boolean first = world.getRank() == 0;
            char[] chars = {first ? Character.MAX_VALUE : 'a'};
            short[] shorts = {(short) (first ? -1 : 1)};
            boolean[] truths = {first};
            for (Span span : List.of(Span.of(chars), Span.of(shorts), Span.of(truths))) {
                world.allReduce(span, MPI.MAX);
            }
            assertEquals(List.of(Character.MAX_VALUE, (short) 1, true), List.of(chars[0], shorts[0], truths[0]));
        });
    }

    @Test
    void namedBytesStayUnsigned() {
        PAIR.run(world -> {
            byte[] plain = oppositeSigns(world);
            byte[] spanned = oppositeSigns(world);
            world.allReduce(plain, 2, MPI.BYTE, MPI.MAX);
            world.allReduce(Span.of(spanned, MPI.BYTE), MPI.MAX);
            assertArrayEquals(new byte[] {-1, -2}, plain);
            assertArrayEquals(plain, spanned);
        });
    }

    @Test
    void signedBytesAreMpiBytesInAllElse() {
        PAIR.run(world -> {
            byte[] data = oppositeSigns(world);
            assertSame(MPI.BYTE, Span.of(data).type());
            Op first = new Op(
                    new UserFunction() {
                        @Override
                        public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
                            assertSame(MPI.BYTE, type);
                            inOut.put(in);
                        }
                    },
                    false);
            byte[] result = new byte[2];
            world.allReduce(Span.of(data), Span.of(result, MPI.BYTE), first);
            assertArrayEquals(new byte[] {-1, 2}, result);
        });
    }

    @Test
    void accumulatesAreSignedWhereverTheTargetIsMpiBytes() {
        PAIR.run(world -> {
            byte[] memory = {-1, -1, -1, -1};
            Span one = Span.of(new byte[] {1});
            byte[] old = new byte[1];
            int other = 1 - world.getRank();
            try (Win win = new Win(Span.of(memory), null, world)) {
                win.fence(0);
                win.accumulate(one, other, 0, MPI.MAX);
                win.accumulate(one, other, 1, 1, MPI.BYTE, MPI.MAX);
                win.fetchAndOp(one, Span.of(old), other, 2, MPI.MAX);
                win.accumulate(one, other, 3, 1, MPI.UINT8_T, MPI.MAX);
                win.fence(0);
            }
            assertArrayEquals(new byte[] {1, 1, 1, -1}, memory);
            assertEquals(-1, old[0]);
        });
    }

    @Test
    void everyCallThatNeedsValuesRefusesAByteBufferInForeignOrder(@TempDir Path folder) {
        ALONE.run(world -> {
            ByteBuffer bytes = ByteBuffer.allocateDirect(16).order(FOREIGN).putLong(0, 7);
            Span bad = Span.of(bytes, MPI.LONG).slice(0, 1);
            Span good = Span.of(new long[] {5});
            Span packed = Span.of(new byte[8]);
            long[] counts = {1};
            try (Win win = new Win(Span.of(new long[] {3}), null, world);
                    File file = TestFiles.scratch(world, folder)) {
                win.setErrhandler(MPI.ERRORS_RETURN);
                win.lockAll(0);
                file.setView(0, MPI.LONG, MPI.LONG, "external32");
                List<Executable> calls = List.of(
                        () -> world.allReduce(bad, MPI.SUM),
                        () -> world.allReduce(bad, bad, MPI.SUM),
                        () -> world.iAllReduce(good, bad, MPI.SUM),
                        () -> world.allReduceInit(bad, good, MPI.SUM, null),
                        () -> world.allReduce(bad, Op.ofLongs(Long::sum, true)),
                        () -> world.allReduce(
                                Span.of(bytes, 1, Datatype.of(Sample.class)),
                                Op.ofRecords(Sample.class, (a, _) -> a, false)),
                        () -> world.reduce(Span.of(bytes, 0, 1, MPI.LONG), MPI.SUM, 0),
                        () -> world.reduce(good, bad, MPI.SUM, 0),
                        () -> world.reduceScatter(bad, counts, MPI.SUM),
                        () -> world.reduceScatter(good, bad, counts, MPI.SUM),
                        () -> world.reduceScatterBlock(bad, MPI.SUM),
                        () -> world.scan(good, bad, MPI.SUM),
                        () -> world.exScan(bad, MPI.SUM),
                        () -> Comm.reduceLocal(bad, bad, MPI.SUM),
                        () -> Comm.reduceLocal(good, bad, MPI.SUM),
                        () -> win.accumulate(bad, 0, 0, MPI.SUM),
                        () -> win.accumulate(bad, 0, 0, 1, MPI.LONG, MPI.SUM),
                        () -> win.getAccumulate(good, bad, 0, 0, 1, MPI.LONG, MPI.SUM),
                        () -> win.fetchAndOp(bad, good, 0, 0, MPI.SUM),
                        () -> win.compareAndSwap(good, bad, good, 0, 0),
                        () -> win.compareAndSwap(bad, bad, bad, 0, 0),
                        () -> new Win(bad, null, world),
                        () -> Datatype.packExternal("external32", bad, packed, 0),
                        () -> Datatype.unpackExternal("external32", packed, 0, bad),
                        () -> file.write(bad),
                        () -> file.iReadAtAll(0, bad));
                for (Executable call : calls) {
                    Errors.expect(MPI.ERR_BUFFER, call, "byte order", "order(ByteOrder.nativeOrder())");
                }
                win.unlockAll();
            }
            assertEquals(7, bytes.getLong(0));
        });
    }

    @Test
    void otherCallsAndTheOldOverloadsTakeItsBytesAsTheyAre(@TempDir Path folder) {
        ALONE.run(world -> {
            ByteBuffer bytes =
                    ByteBuffer.allocate(4).putInt(0, Integer.reverseBytes(7)).order(FOREIGN);
            int raw = bytes.duplicate().order(ByteOrder.nativeOrder()).getInt(0);
            Span span = Span.of(bytes, MPI.INT);
            int[] got = new int[5];
            world.sendRecv(span, 0, 0, Span.of(got, 0, 1), 0, 0);
            byte[] packed = new byte[4];
            Datatype.packExternal("external32", bytes, 1, MPI.INT, packed, 0);
            got[1] = ByteBuffer.wrap(packed).getInt();
            try (File file = TestFiles.scratch(world, folder)) {
                file.writeAt(0, span);
                file.readAt(0, Span.of(got, 2, 1));
                file.setView(0, MPI.INT, MPI.INT, "external32");
                file.writeAt(0, bytes, 1, MPI.INT);
                file.readAt(0, Span.of(got, 3, 1));
            }
            int[] sum = {1};
            Comm.reduceLocal(bytes, sum, 1, MPI.INT, MPI.SUM);
            got[4] = sum[0] - 1;
            assertArrayEquals(Ints.array(5, _ -> raw), got);
        });
    }

    @Test
    void aTypedViewInForeignOrderGivesItsValues() {
        PAIR.run(world -> {
            for (ByteBuffer bytes : List.of(ByteBuffer.allocate(8), ByteBuffer.allocateDirect(8))) {
                DoubleBuffer view = bytes.order(FOREIGN).asDoubleBuffer().put(0, 1.5 + world.getRank());
                world.allReduce(Span.of(view), MPI.SUM);
                assertEquals(4, view.get(0));
                world.allReduce(Span.of(view), Op.ofDoubles((a, b) -> a * b, true));
                assertEquals(16, view.get(0));
                byte[] packed = new byte[8];
                Datatype.packExternal("external32", Span.of(view), Span.of(packed), 0);
                assertEquals(16, ByteBuffer.wrap(packed).getDouble());
                try (Win win = new Win(Span.of(view), null, world)) {
                    win.fence(0);
                    win.accumulate(Span.of(new double[] {0.5 + world.getRank()}), 1 - world.getRank(), 0, MPI.SUM);
                    win.fence(0);
                }
                assertEquals(17.5 - world.getRank(), view.get(0));
            }
        });
    }
}
