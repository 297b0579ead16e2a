package dev.verba.tests.launcher;

import java.lang.foreign.Arena;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Span;
import mpi.Status;

/** Programs in which rank 1 meets an error of the JVM's inside the library, catches it, and tries to go on. */
public final class JvmErrors {
    private static final int MESSAGES = 200;
    private static final int[] VALUE = new int[1];

    @SuppressWarnings("UnusedVariable") // It fills the heap.
    private static Object[] ballast;

    private JvmErrors() {}

    public static void main(String[] args) {
        Thread.setDefaultUncaughtExceptionHandler((_, _) -> {});
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        world.barrier();
        if (args[0].equals("stack")) {
            overflow(world);
        } else if (args[0].equals("array")) {
            receiveTooMuch(world);
        } else {
            fill(world, args[0].equals("future"));
        }
        System.out.println("nothing was lost");
        MPI.Finalize();
    }

    private static void receiveTooMuch(Intracomm world) {
        if (world.getRank() == 0) {
            world.send(Span.of(Arena.ofAuto().allocate(30 << 20).fill((byte) 7)), 1, 0);
            return;
        }
        try {
            check(world.recvArray(byte[].class, 0, 0)[0] == 7);
        } catch (OutOfMemoryError _) {
            check(world.iProbe(0, 0) != null);
        }
    }

    private static void overflow(Intracomm world) {
        if (world.getRank() == 0) {
            for (int expected = 0; world.recv(VALUE, 1, MPI.INT, 1, MPI.ANY_TAG).getTag() == 0; expected++) {
                check(VALUE[0] == expected);
            }
            return;
        }
        for (int round = 0; round < 200; round++) {
            try {
                descend(world);
            } catch (StackOverflowError _) {
                // The program goes on.
            }
        }
        world.sSend(VALUE, 1, MPI.INT, 0, 1);
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void descend(Intracomm world) {
        world.send(VALUE, 1, MPI.INT, 0, 0);
        VALUE[0]++;
        descend(world);
    }

    /** Messages that nobody has asked for yet arrive while the heap is full. */
    private static void fill(Intracomm world, boolean inBackground) {
        if (world.getRank() == 0) {
            world.recvInt(1, 0);
            LockSupport.parkNanos(inBackground ? 1_500_000_000 : 0);
            for (int message = 1; message <= MESSAGES; message++) {
                world.send(message, 1, 0);
            }
            world.send(0, 1, 9);
            return;
        }
        // The lifeline connects a little after the start, and would be the first to find the heap full.
        for (long start = System.nanoTime(); System.nanoTime() - start < 2_000_000_000L; ) {
            LockSupport.parkNanos(10_000_000);
        }
        Request last = world.iRecv(VALUE, 1, MPI.INT, 0, 9);
        last.test();
        CompletableFuture<Status> future = inBackground ? last.toFuture() : null;

        world.send(0, 0, 0);

        for (int length = 1 << 16; length > 0; length /= 4) {
            try {
                while (true) {
                    Object[] more = new Object[length];
                    more[0] = ballast;
                    ballast = more;
                }
            } catch (OutOfMemoryError _) {
                // Smaller arrays fill the rest.
            }
        }
        long end = System.nanoTime() + 4_000_000_000L;
        try {
            while (System.nanoTime() < end && (inBackground || !last.test())) {
                LockSupport.parkNanos(1_000_000);
            }
        } catch (OutOfMemoryError _) {
            // The program drops its ballast, and goes on.
        }
        ballast = null;
        for (int message = 1; message <= MESSAGES; message++) {
            check(world.recvInt(0, 0) == message);
        }
        if (future != null) {
            future.join();
        }
    }

    private static void check(boolean right) {
        if (!right) {
            System.out.println("a message was lost or repeated");
            Runtime.getRuntime().halt(3);
        }
    }
}
