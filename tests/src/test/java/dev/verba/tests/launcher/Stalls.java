package dev.verba.tests.launcher;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import mpi.Grequest;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.Library;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;

/** Rank 0 waits, at THREAD_MULTIPLE, for what no other rank will do. The first argument says how. */
public final class Stalls {
    /** Longer than it takes to end a job in which no thread can run. */
    private static final long LATE_MILLIS = 4500;

    private Stalls() {}

    public static void main(String[] args) throws Exception {
        try (Library library = MPI.start(args)) {
            if (library.world().getRank() == 0 && !args[0].equals("child")) {
                stall(args[0], library.world());
            }
        }
    }

    private static void stall(String how, Intracomm world) throws Exception {
        int[] data = {-1};
        switch (how) {
            case "wildcard" -> world.recvInt(MPI.ANY_SOURCE, 0);
            case "request" -> world.iRecv(data, 1, MPI.INT, 1, 0).waitFor();
            case "future" ->
                world.iRecv(data, 1, MPI.INT, 1, 0).toFuture().thenApply(_ -> 1).join();
            case "itself" -> world.sSend(data, 1, MPI.INT, 0, 0);
            case "generalised" -> Grequest.start(_ -> {}, () -> {}, _ -> {}).waitFor();
            case "unready" -> {
                Prequest send = world.pSendInit(data, 1, 1, MPI.INT, 1, 0, MPI.INFO_NULL);
                send.start();
                send.waitFor();
            }
            case "threads" -> {
                try (var pool = Executors.newFixedThreadPool(3)) {
                    pool.submit(() -> {}).get();
                    var _ = pool.submit(() -> world.recvInt(MPI.ANY_SOURCE, 0));
                    pool.submit(() -> world.probe(MPI.ANY_SOURCE, 1)).get();
                }
            }
            case "spawned" -> {
                String[] command = {Stalls.class.getName(), "child"};
                Intercomm child = MPI.COMM_SELF.spawn("java", command, 1, MPI.INFO_NULL, 0, null);
                child.recvInt(0, 0);
            }
            case "cancelled" -> {
                Request request = world.iRecv(data, 1, MPI.INT, 1, 0);
                later("platform", request::cancel);
                System.out.println("cancelled " + request.waitStatus().isCancelled());
            }
            default -> {
                later(how, () -> world.send(42, 0, 0));
                System.out.println("received " + world.recvInt(MPI.ANY_SOURCE, 0));
            }
        }
    }

    private static void later(String thread, Runnable step) {
        Runnable sleeping = () -> {
            try {
                Thread.sleep(LATE_MILLIS);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
            step.run();
        };
        switch (thread) {
            case "platform" -> Thread.ofPlatform().daemon().start(sleeping);
            case "virtual" -> Thread.ofVirtual().start(sleeping);
            case "computing" ->
                Thread.ofVirtual().start(() -> {
                    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LATE_MILLIS);
                    while (System.nanoTime() - end < 0) {
                        Thread.onSpinWait();
                    }
                    step.run();
                });
            case "timer" -> {
                Executor timer = CompletableFuture.delayedExecutor(LATE_MILLIS, TimeUnit.MILLISECONDS);
                timer.execute(step);
            }
            default -> throw new IllegalArgumentException(thread);
        }
    }
}
