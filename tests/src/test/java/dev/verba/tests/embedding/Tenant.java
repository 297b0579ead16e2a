package dev.verba.tests.embedding;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.ObjIntConsumer;
import mpi.File;
import mpi.Intracomm;
import mpi.Library;
import mpi.MPI;
import mpi.MPIException;
import mpi.Rendezvous;
import mpi.Win;

/** What {@link Landlord} loads with the library: jobs of two ranks, which end in every way and leave things open. */
public final class Tenant implements ObjIntConsumer<ExecutorService> {
    private static final int ENDINGS = 6;

    private final int port;
    private final Path file;

    public Tenant(int port, Path file) {
        this.port = port;
        this.file = file;
    }

    @Override
    public void accept(ExecutorService host, int job) {
        List<Callable<String>> ranks = List.of(() -> outcome(job, 0), () -> outcome(job, 1));
        try {
            for (Future<String> rank : host.invokeAll(ranks)) {
                String expected = List.of("well", "well", "on purpose", "abort", "cancelled", "PROC_FAILED")
                        .get(job % ENDINGS);
                if (!rank.get().contains(expected)) {
                    throw new AssertionError("Job " + job + " should have ended with " + expected + ": " + rank.get());
                }
            }
        } catch (Exception e) {
            throw new AssertionError("Job " + job, e);
        }
    }

    private String outcome(int job, int rank) {
        Rendezvous place = Rendezvous.of(rank, 2, "127.0.0.1", port, "of the test")
                .with("btl", job / ENDINGS % 2 == 0 ? "self,shm" : "self,tcp")
                .with("mpi_ft_enable", String.valueOf(job % ENDINGS == 5))
                .with("mpi_yield_when_idle", "true");
        try {
            if (job % ENDINGS % 3 == 1) {
                try (Library library = MPI.join(place)) {
                    work(library.world(), job, library::cancel);
                }
            } else {
                MPI.run(place, world -> work(world, job, () -> {}));
            }
            return "well";
        } catch (MPIException | IllegalStateException e) {
            return e.getMessage();
        }
    }

    private void work(Intracomm world, int job, Runnable cancel) {
        if (world.allReduce(job + world.getRank(), MPI.SUM) != 2 * job + 1) {
            throw new AssertionError("The ranks of job " + job + " have mixed with others.");
        }
        if (job % 7 == 0) {
            world.bcast(MPI.newByteBuffer(1 << 20), 1 << 20, MPI.BYTE, 0);
            var _ = Win.allocate(4096, 1, MPI.INFO_NULL, world);
            var _ = MPI.allocMem(1 << 20, MPI.INFO_NULL);
            var _ = File.open(world, file.toString(), MPI.MODE_CREATE | MPI.MODE_RDWR, MPI.INFO_NULL);
            world.barrier();
        }
        if (world.getRank() == job / ENDINGS / 2 % 2) {
            switch (job % ENDINGS) {
                case 2 -> throw new IllegalStateException("on purpose");
                case 3 -> world.abort(3);
                case 4 -> cancel.run();
                case 5 -> throw new IllegalStateException("so that the other gets PROC_FAILED");
                default -> {}
            }
        }
        world.barrier();
    }
}
