import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Span;

/**
 * Heat spreading over a plate, on ranks that may die. Every few steps each rank keeps a copy of its rows, and gives one to the
 * next rank. After a death the survivors shrink their communicator, share the plate out anew from those copies, and go on. So it
 * outlives any deaths but those of two neighbours between checkpoints.
 *
 * <pre>bin/mpiexec --with-ft ulfm -n 4 examples/ResilientHeat.java [VICTIM...]</pre>
 *
 * The ranks that are named halt, one after another; by default rank 1 does. You can also kill one yourself.
 */
public final class ResilientHeat {
    private static final int SIZE = 96;
    private static final int STEPS = 400;
    private static final int STEPS_A_CHECKPOINT = 20;

    /** Some whole rows of the plate. */
    private static final class Rows {
        final int first;
        final int count;

        /** With one more row at each end, which at the plate's rim stays 0. */
        double[] cells;

        /** The share of one of so many ranks. */
        Rows(int rank, int ranks) {
            first = SIZE * rank / ranks;
            count = SIZE * (rank + 1) / ranks - first;
            cells = new double[(count + 2) * SIZE];
        }

        /** Returns the rows from one number to before another. */
        Span span(int from, int to) {
            return Span.of(cells, (from - first + 1) * SIZE, (to - from) * SIZE);
        }

        Span all() {
            return span(first, first + count);
        }

        Rows heated() {
            for (int i = 0; i < count * SIZE; i++) {
                cells[SIZE + i] = (first * SIZE + i) * 7 % 101;
            }
            return this;
        }

        void relax() {
            double[] next = new double[cells.length];
            for (int i = SIZE; i < (count + 1) * SIZE; i++) {
                double sides = (i % SIZE == 0 ? 0 : cells[i - 1]) + (i % SIZE == SIZE - 1 ? 0 : cells[i + 1]);
                next[i] = (sides + cells[i - SIZE] + cells[i + SIZE]) / 4;
            }
            cells = next;
        }
    }

    /** What one of so many ranks has kept of the plate at a step: its own rows, and those of the rank before it. */
    private record Checkpoint(int step, int rank, int ranks, Rows own, Rows previous) {}

    private final int fatalStep;
    private Intracomm comm;
    private Checkpoint checkpoint;

    private ResilientHeat(Intracomm world, int fatalStep) {
        this.fatalStep = fatalStep;
        comm = world.dup();
        comm.setErrhandler(MPI.ERRORS_RETURN);
        int rank = comm.getRank();
        int ranks = comm.getSize();
        Rows previous = new Rows((rank + ranks - 1) % ranks, ranks).heated();
        checkpoint = new Checkpoint(0, rank, ranks, new Rows(rank, ranks).heated(), previous);
    }

    public static void main(String[] args) {
        MPI.run(args, world -> {
            if (world.getSize() > SIZE) {
                throw new IllegalArgumentException("Use at most " + SIZE + " ranks.");
            }
            boolean tolerant = (Boolean) world.getAttr(MPI.FT);
            List<String> victims = args.length == 0 && tolerant ? List.of("1") : List.of(args);
            int turn = victims.indexOf(Integer.toString(world.getRank()));
            new ResilientHeat(world, turn < 0 ? -1 : 130 + 50 * turn).solve();
        });
    }

    private void solve() {
        while (checkpoint.step < STEPS) {
            Checkpoint next = null;
            try {
                next = advance();
            } catch (MPIException e) {
                requireFailure(e);
            }
            if (allSucceeded(next != null)) {
                checkpoint = next;
            } else {
                shrink();
            }
        }
        while (!allSucceeded(tryToReport())) {
            shrink();
        }
        comm.free();
    }

    /** Other ranks may be waiting for this one, which is alive, and only a revocation wakes them. */
    private void requireFailure(MPIException e) {
        if (!List.of(MPI.ERR_PROC_FAILED, MPI.ERR_REVOKED, MPI.ERR_IN_STATUS).contains(e.getErrorClass())) {
            throw e;
        }
        comm.revoke();
    }

    /** A call can fail on some ranks alone, so they must agree on whether to go on. */
    private boolean allSucceeded(boolean here) {
        try {
            return comm.agree(here ? 1 : 0) == 1;
        } catch (MPIException e) {
            requireFailure(e);
            return false;
        }
    }

    private void shrink() {
        try (Intracomm broken = comm) {
            comm = broken.shrink();
        }
        if (comm.getRank() == 0) {
            System.out.printf("%d ranks go on from the checkpoint of step %d.%n", comm.getSize(), checkpoint.step);
        }
    }

    /** Computes from the checkpoint to the next, which counts only once all have it. */
    private Checkpoint advance() {
        int rank = comm.getRank();
        int ranks = comm.getSize();
        int above = rank == 0 ? MPI.PROC_NULL : rank - 1;
        int below = rank == ranks - 1 ? MPI.PROC_NULL : rank + 1;
        Rows rows = restore();
        int end = rows.first + rows.count;
        for (int step = checkpoint.step; step < checkpoint.step + STEPS_A_CHECKPOINT; step++) {
            if (step == fatalStep) {
                Runtime.getRuntime().halt(1);
            }
            comm.sendRecv(rows.span(rows.first, rows.first + 1), above, 0, rows.span(end, end + 1), below, 0);
            comm.sendRecv(rows.span(end - 1, end), below, 0, rows.span(rows.first - 1, rows.first), above, 0);
            rows.relax();
        }
        int before = (rank + ranks - 1) % ranks;
        Rows previous = new Rows(before, ranks);
        comm.sendRecv(rows.all(), (rank + 1) % ranks, 1, previous.all(), before, 1);
        return new Checkpoint(checkpoint.step + STEPS_A_CHECKPOINT, rank, ranks, rows, previous);
    }

    /** Returns this rank's share of the checkpoint, each part from its old owner or else from the rank after that. */
    private Rows restore() {
        List<Integer> oldRanks =
                Arrays.stream(comm.allGather(checkpoint.rank)).boxed().toList();
        Rows share = new Rows(comm.getRank(), comm.getSize());
        List<Request> requests = new ArrayList<>();
        for (int old = 0; old < checkpoint.ranks; old++) {
            int keeper = oldRanks.indexOf(oldRanks.contains(old) ? old : (old + 1) % checkpoint.ranks);
            if (keeper < 0) {
                throw new IllegalStateException("Two neighbours have died, and with them a part of the checkpoint.");
            }
            for (int taker = 0; taker < comm.getSize(); taker++) {
                int from = Math.max(SIZE * old / checkpoint.ranks, SIZE * taker / comm.getSize());
                int to = Math.min(SIZE * (old + 1) / checkpoint.ranks, SIZE * (taker + 1) / comm.getSize());
                if (from < to && keeper == comm.getRank()) {
                    Rows kept = old == checkpoint.rank ? checkpoint.own : checkpoint.previous;
                    requests.add(comm.iSend(kept.span(from, to), taker, 2));
                }
                if (from < to && taker == comm.getRank()) {
                    requests.add(comm.iRecv(share.span(from, to), keeper, 2));
                }
            }
        }
        Request.waitAll(requests.toArray(Request[]::new));
        return share;
    }

    /** Each rank checks its share against the whole plate, which it does alone. */
    private boolean tryToReport() {
        Rows plate = new Rows(0, 1).heated();
        for (int step = 0; step < STEPS; step++) {
            plate.relax();
        }
        try {
            Rows share = restore();
            int from = (share.first + 1) * SIZE;
            int cells = share.count * SIZE;
            boolean same = Arrays.equals(share.cells, SIZE, SIZE + cells, plate.cells, from, from + cells);
            if (comm.allReduce(same ? 0 : 1, MPI.SUM) > 0) {
                throw new IllegalStateException("The parallel result is wrong.");
            }
        } catch (MPIException e) {
            requireFailure(e);
            return false;
        }
        if (comm.getRank() == 0) {
            System.out.printf("%d steps, finished on %d ranks. The results match.%n", STEPS, comm.getSize());
        }
        return true;
    }
}
