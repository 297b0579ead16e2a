package dev.verba.tests.process.cases;

import static java.lang.foreign.MemorySegment.ofArray;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import mpi.Datatype;
import mpi.MPI;
import mpi.Status;

/** Every kind of buffer, in a short message and in one that is long on every transport. */
final class BufferCases extends Cases {
    private static final int[] MESSAGE_BYTES = {40, 136 * KIB + 8};

    @Case
    void arrays() {
        ring(MPI.BYTE, 1, n -> array(new byte[n], MemorySegment::ofArray));
        ring(MPI.CHAR, 2, n -> array(new char[n], MemorySegment::ofArray));
        ring(MPI.SHORT, 2, n -> array(new short[n], MemorySegment::ofArray));
        ring(MPI.INT, 4, n -> array(new int[n], MemorySegment::ofArray));
        ring(MPI.FLOAT, 4, n -> array(new float[n], MemorySegment::ofArray));
        ring(MPI.LONG, 8, n -> array(new long[n], MemorySegment::ofArray));
        ring(MPI.DOUBLE, 8, n -> array(new double[n], MemorySegment::ofArray));
    }

    @Case
    void booleanArrays() {
        for (int count : MESSAGE_BYTES) {
            boolean[] in = new boolean[count];
            world.sendRecv(flags(rank, count), count, MPI.BOOLEAN, right, 0, in, count, MPI.BOOLEAN, left, 0);
            expectArray(flags(left, count), in, count + " booleans");
        }
    }

    @Case
    void heapBuffers() {
        ring(MPI.BYTE, 1, n -> Memory.of(ByteBuffer.allocate(n)));
        ring(MPI.CHAR, 2, n -> Memory.of(CharBuffer.allocate(n)));
        ring(MPI.SHORT, 2, n -> Memory.of(ShortBuffer.allocate(n)));
        ring(MPI.INT, 4, n -> Memory.of(IntBuffer.allocate(n)));
        ring(MPI.FLOAT, 4, n -> Memory.of(FloatBuffer.allocate(n)));
        ring(MPI.LONG, 8, n -> Memory.of(LongBuffer.allocate(n)));
        ring(MPI.DOUBLE, 8, n -> Memory.of(DoubleBuffer.allocate(n)));
    }

    @Case
    void directBuffers() {
        ring(MPI.BYTE, 1, n -> Memory.of(MPI.newByteBuffer(n)));
        ring(MPI.CHAR, 2, n -> Memory.of(MPI.newCharBuffer(n)));
        ring(MPI.SHORT, 2, n -> Memory.of(MPI.newShortBuffer(n)));
        ring(MPI.INT, 4, n -> Memory.of(MPI.newIntBuffer(n)));
        ring(MPI.FLOAT, 4, n -> Memory.of(MPI.newFloatBuffer(n)));
        ring(MPI.LONG, 8, n -> Memory.of(MPI.newLongBuffer(n)));
        ring(MPI.DOUBLE, 8, n -> Memory.of(MPI.newDoubleBuffer(n)));
    }

    @Case
    void slices() {
        ring(MPI.DOUBLE, 8, n -> {
            double[] parent = new double[n + 3];
            return new Memory(MPI.slice(parent, 3), ofArray(parent).asSlice(3 * 8));
        });
        ring(MPI.BYTE, 1, n -> {
            ByteBuffer parent = MPI.newByteBuffer(n + 5);
            MemorySegment bytes = MemorySegment.ofBuffer(parent).asSlice(5);
            return new Memory(MPI.slice(parent, 5), bytes);
        });
    }

    @Case
    void segments() {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            ring(MPI.INT, 4, n -> Memory.of(confined.allocate(4L * n)));
            ring(MPI.LONG, 8, n -> Memory.of(shared.allocate(8L * n + 1).asSlice(1)));
        }
        ring(MPI.INT, 4, n -> Memory.of(Arena.ofAuto().allocate(4L * n)));
        ring(MPI.INT, 4, n -> Memory.of(Arena.global().allocate(4L * n)));
        ring(MPI.INT, 4, n -> Memory.of(ofArray(new int[n + 1]).asSlice(4)));
    }

    @Case
    void readOnlyBuffersCanBeSent() {
        for (int bytes : MESSAGE_BYTES) {
            for (ByteBuffer out : new ByteBuffer[] {ByteBuffer.allocate(bytes), MPI.newByteBuffer(bytes)}) {
                Memory.of(out).fill(rank);
                Memory in = Memory.allocate(true, bytes);
                world.sendRecv(
                        out.asReadOnlyBuffer(), bytes, MPI.BYTE, right, 0, in.buffer(), bytes, MPI.BYTE, left, 0);
                in.expect(left, bytes, out.toString());
            }
        }
    }

    @Case
    void buffersInForeignByteOrderCarryTheirValues() {
        ByteOrder foreign =
                ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        for (int bytes : MESSAGE_BYTES) {
            int count = bytes / Integer.BYTES;
            IntBuffer swapped = ByteBuffer.allocateDirect(bytes).order(foreign).asIntBuffer();
            IntBuffer plain = MPI.newIntBuffer(count);
            int[] seen = new int[count];
            swapped.put(0, numbers(rank, count));
            world.sendRecv(swapped, count, MPI.INT, right, 0, plain, count, MPI.INT, left, 0);
            plain.get(0, seen);
            expectArray(numbers(left, count), seen, "sent from foreign order");

            plain.put(0, numbers(size + rank, count));
            world.sendRecv(plain, count, MPI.INT, right, 0, swapped, count, MPI.INT, left, 0);
            swapped.get(0, seen);
            expectArray(numbers(size + left, count), seen, "received in foreign order");
        }
    }

    private void ring(Datatype type, int elementBytes, IntFunction<Memory> allocate) {
        for (int bytes : MESSAGE_BYTES) {
            int count = bytes / elementBytes;
            Memory out = allocate.apply(count).fill(rank);
            Memory in = allocate.apply(count + 2);
            Status status = world.sendRecv(out.buffer(), count, type, right, 0, in.buffer(), count + 2, type, left, 0);
            String what = bytes + " bytes in a " + out.buffer().getClass().getSimpleName();
            expectEqual(count, status.getCount(type), "the count of " + what);
            in.expect(left, bytes, what);
            out.expect(rank, bytes, "the source of " + what);
        }
    }

    private static <T> Memory array(T array, Function<T, MemorySegment> view) {
        return new Memory(array, view.apply(array));
    }

    private static int[] numbers(int seed, int count) {
        return new SplittableRandom(seed).ints(count).toArray();
    }

    private static boolean[] flags(int seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        boolean[] flags = new boolean[count];
        for (int i = 0; i < count; i++) {
            flags[i] = random.nextBoolean();
        }
        return flags;
    }
}
