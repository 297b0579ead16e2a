package dev.verba.hwtests;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;

/** An MPI program that passes messages of each protocol round a ring, checks them, and says how they went. */
public final class Ring {
    private static final int LARGE = 300_001;
    private static final int DIRECT_ROUNDS = 2;

    private static final int READ_AND_WRITE = 0x3;
    private static final int PRIVATE_AND_ANONYMOUS = 0x22;
    private static final int FIXED = 0x10;
    private static final String SUCCESS = "every message was right, sent over ";
    private static final List<String> TRANSPORTS = List.of("self", "shm", "rdma", "tcp");

    /** The least that each rank sends. */
    static final long BYTES_SENT = (1L + DIRECT_ROUNDS) * LARGE * Integer.BYTES;

    private Ring() {}

    /** {@return the job's output, given the transport on which each rank sent} */
    static String success(String... transports) {
        return SUCCESS + List.of(transports) + "\n";
    }

    /** With any argument, it also receives into memory that is freed and allocated again at one address. */
    public static void main(String[] args) throws Throwable {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.getRank();
        int size = world.getSize();
        int next = (rank + 1) % size;
        int previous = (rank + size - 1) % size;

        for (int count : new int[] {1, 1000, LARGE}) {
            int[] in = new int[count];
            world.sendRecv(values(rank, count), count, MPI.INT, next, 0, in, count, MPI.INT, previous, 0);
            check(IntBuffer.wrap(in), values(previous, count));
        }

        IntBuffer out = MPI.newIntBuffer(LARGE);
        IntBuffer in = MPI.newIntBuffer(LARGE);
        for (int round = 1; round <= DIRECT_ROUNDS; round++) {
            out.put(0, values(round * size + rank, LARGE));
            world.sendRecv(out, LARGE, MPI.INT, next, 0, in, LARGE, MPI.INT, previous, 0);
            check(in, values(round * size + previous, LARGE));
        }

        if (args.length > 0) {
            reuseAnAddress(world, next, previous);
        }
        int[] used = new int[size];
        world.allGather(new int[] {TRANSPORTS.indexOf(world.getTransport(next))}, 1, MPI.INT, used, 1, MPI.INT);
        MPI.Finalize();
        if (rank == 0) {
            System.out.print(
                    success(IntStream.of(used).mapToObj(TRANSPORTS::get).toArray(String[]::new)));
        }
    }

    /** An allocator only sometimes returns the same address, so this maps new pages over the old ones. */
    @SuppressWarnings("restricted")
    private static void reuseAnAddress(Intracomm world, int next, int previous) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle mmap = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("mmap"),
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
        long bytes = (long) LARGE * Integer.BYTES;
        long address = (long) mmap.invokeExact(0L, 2 * bytes, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0L);
        for (int life = 0; life < 4; life++) {
            if (address
                    != (long) mmap.invokeExact(
                            address, 2 * bytes, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS | FIXED, -1, 0L)) {
                throw new AssertionError("mmap failed");
            }
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment memory = MemorySegment.ofAddress(address)
                        .reinterpret(2 * bytes, life < 2 ? arena : Arena.global(), null);
                MemorySegment out = memory.asSlice(0, bytes)
                        .copyFrom(MemorySegment.ofArray(values(100 * life + world.getRank(), LARGE)));
                MemorySegment in = memory.asSlice(bytes);
                world.sendRecv(out, LARGE, MPI.INT, next, 0, in, LARGE, MPI.INT, previous, 0);
                check(IntBuffer.wrap(in.toArray(JAVA_INT)), values(100 * life + previous, LARGE));
            }
        }
    }

    static int[] values(int seed, int count) {
        int[] values = new int[count];
        for (int i = 0; i < count; i++) {
            values[i] = 31 * i + seed + 1;
        }
        return values;
    }

    static void check(IntBuffer actual, int[] expected) {
        int wrong = actual.mismatch(IntBuffer.wrap(expected));
        if (wrong >= 0) {
            throw new AssertionError("element " + wrong + " of " + expected.length + " is wrong");
        }
    }
}
