package dev.verba.tests.process.dynamic;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** What the programs of this package check, as they have no test library. */
final class Checks {
    /** Past every transport's eager limit. */
    private static final int LONG_INTS = 100_000;

    private Checks() {}

    static void expect(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError(Arrays.deepToString(new Object[] {actual}) + " is not "
                    + Arrays.deepToString(new Object[] {expected}));
        }
    }

    static void expectError(int errorClass, String text, Runnable call) {
        try {
            call.run();
        } catch (MPIException e) {
            if (e.getErrorClass() == errorClass && e.getMessage().contains(text)) {
                return;
            }
            throw e;
        }
        throw new AssertionError("no error said: " + text);
    }

    /** Misuse outside Init and Finalize has no error class. */
    static void expectNoWorld(String text) {
        expectError(0, text, MPI.COMM_WORLD::barrier);
    }

    static void expectTransport(String transport, Intercomm comm) {
        for (int peer = 0; peer < comm.getRemoteSize(); peer++) {
            expect(transport, comm.getTransport(peer));
        }
    }

    /** Runs collectives, and sends long messages round the ring: strided, and then contiguous off the heap. */
    static void exercise(Intracomm comm, int size) {
        expect(size, comm.getSize());
        int rank = comm.getRank();
        int[] ranks = new int[size];
        comm.allGather(new int[] {rank}, 1, MPI.INT, ranks, 1, MPI.INT);
        expect(IntStream.range(0, size).toArray(), ranks);
        int[] sum = {rank + 1};
        comm.allReduce(sum, 1, MPI.INT, MPI.SUM);
        expect(size * (size + 1) / 2, sum[0]);

        int right = (rank + 1) % size;
        int left = (rank + size - 1) % size;
        IntBuffer out = MPI.newIntBuffer(LONG_INTS)
                .put(0, IntStream.range(rank, rank + LONG_INTS).toArray());
        IntBuffer in = MPI.newIntBuffer(LONG_INTS);
        int[] received = new int[LONG_INTS];
        try (Datatype evens = Datatype.createVector(LONG_INTS / 2, 1, 2, MPI.INT)) {
            evens.commit();
            comm.sendRecv(out, 1, evens, right, 0, received, 1, evens, left, 0);
        }
        expect(IntStream.range(0, LONG_INTS).map(i -> i % 2 == 0 ? left + i : 0).toArray(), received);
        comm.sendRecv(out, LONG_INTS, MPI.INT, right, 0, in, LONG_INTS, MPI.INT, left, 0);
        in.get(0, received);
        expect(IntStream.range(left, left + LONG_INTS).toArray(), received);
    }

    /** Merges, works and parts. */
    static void visit(Intercomm other, boolean high, String transport) {
        expectTransport(transport, other);
        try (Intracomm all = other.merge(high)) {
            expect(other.getRank() + (high ? other.getRemoteSize() : 0), all.getRank());
            exercise(all, other.getSize() + other.getRemoteSize());
        }
        other.disconnect();
    }

    static Intercomm spawn(Intracomm parents, Class<?> main, String... arguments) {
        String[] argv =
                Stream.concat(Stream.of(main.getName()), Stream.of(arguments)).toArray(String[]::new);
        return parents.spawn("java", argv, 1, MPI.INFO_NULL, 0, null);
    }
}
