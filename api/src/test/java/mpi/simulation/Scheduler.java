package mpi.simulation;

import dev.verba.engine.progress.IdlePolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Semaphore;

/** Lets one rank run at a time, in an order that the seed alone decides, and notices when none can. */
public final class Scheduler {
    /** Unwinds the other ranks once one has failed. */
    public static final class Stopped extends Error {
        private static final long serialVersionUID = 1;
    }

    /** Unwinds a rank that has been killed. */
    public static final class Killed extends Error {
        private static final long serialVersionUID = 1;
    }

    private static final long LEAP_NANOS = 100_000_000;

    private final SplittableRandom random;
    private final Semaphore[] turns;
    private final boolean[] runnable;
    private final boolean[] stirred;
    private final boolean[] finished;
    private final List<Integer> candidates = new ArrayList<>();
    private int unfinished;
    private long nanos;
    private int leapsLeft;
    private volatile boolean stopped;

    public Scheduler(int ranks, SplittableRandom random) {
        this.random = random;
        turns = new Semaphore[ranks];
        runnable = new boolean[ranks];
        stirred = new boolean[ranks];
        finished = new boolean[ranks];
        unfinished = ranks;
        for (int rank = 0; rank < ranks; rank++) {
            turns[rank] = new Semaphore(0);
            wake(rank);
        }
        passTurn();
    }

    public void awaitTurn(int rank) {
        turns[rank].acquireUninterruptibly();
        if (stopped) {
            turns[rank].release();
            throw new Stopped();
        }
    }

    /** Gives the rank something to look at. */
    public void wake(int rank) {
        stirred[rank] = true;
        if (!runnable[rank] && !finished[rank]) {
            runnable[rank] = true;
            candidates.add(rank);
        }
    }

    /** The rank is about to look at all that there is for it. */
    void beginPoll(int rank) {
        if (random.nextInt(4) == 0) {
            pause(rank);
        }
        stirred[rank] = false;
    }

    /** Lets others run, as if the rank were computing. */
    public void pause(int rank) {
        passTurn();
        awaitTurn(rank);
    }

    /** Lets time pass so often, when no rank can run. */
    void allowLeaps(int count) {
        leapsLeft += count;
    }

    public void finish(int rank) {
        finished[rank] = true;
        suspend(rank);
        if (--unfinished > 0) {
            passTurn();
        }
    }

    public void stop() {
        stopped = true;
        for (Semaphore turn : turns) {
            turn.release();
        }
    }

    public IdlePolicy idlePolicy(int rank) {
        return new IdlePolicy() {
            @Override
            public void reset() {}

            @Override
            public void idle() {
                if (!stirred[rank]) {
                    suspend(rank);
                }
                pause(rank);
            }

            @Override
            public void idleOnExternal() {
                pause(rank);
            }

            // Time stands still but for leaps, so that no stall disturbs the order that the seed has drawn.
            @Override
            public long nanoTime() {
                return nanos;
            }

            @Override
            public void testFoundNothing() {
                pause(rank);
            }
        };
    }

    private void suspend(int rank) {
        runnable[rank] = false;
        candidates.remove(Integer.valueOf(rank));
    }

    private void passTurn() {
        if (candidates.isEmpty() && leapsLeft > 0) {
            leapsLeft--;
            nanos += LEAP_NANOS;
            for (int rank = 0; rank < turns.length; rank++) {
                wake(rank);
            }
        }
        if (candidates.isEmpty()) {
            stop();
        } else {
            turns[candidates.get(random.nextInt(candidates.size()))].release();
        }
    }
}
