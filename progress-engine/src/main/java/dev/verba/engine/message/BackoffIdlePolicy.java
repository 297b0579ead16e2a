package dev.verba.engine.message;

import dev.verba.engine.params.Param;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** Spins, then yields, then sleeps for a small share of the time waited so far, so that waking is never very late. */
@SuppressWarnings("ThreadPriorityCheck") // Nothing but speed relies on a yield.
public final class BackoffIdlePolicy implements IdlePolicy {
    public static final Param<Boolean> YIELD_WHEN_IDLE = Param.flag(
            "mpi_yield_when_idle",
            false,
            "Never spin while waiting. That is always so on a host with more ranks than cores.");

    private static final int SPINS = 1000;
    private static final long YIELD_NANOS = 5_000_000;
    private static final long MAX_SLEEP_NANOS = 1_000_000;
    private static final long STALL_NANOS = 250_000_000;
    private static final int WAITED_PER_SLEEP = 64;

    private final LongSupplier nanoClock;
    private final int spins;
    private int rounds;
    private long yieldingSince;
    private long stallNanos;
    private boolean stalled;

    public BackoffIdlePolicy(boolean spin, LongSupplier nanoClock) {
        this.spins = spin ? SPINS : 0;
        this.nanoClock = nanoClock;
    }

    @Override
    public void reset() {
        rounds = 0;
    }

    @Override
    public void idle() {
        if (rounds < spins) {
            rounds++;
            Thread.onSpinWait();
        } else {
            giveWay();
        }
    }

    @Override
    public boolean hasJustStalled() {
        boolean answer = stalled;
        stalled = false;
        return answer;
    }

    @Override
    public void testFoundNothing() {
        if (spins == 0) {
            Thread.yield();
        }
    }

    private void giveWay() {
        long now = nanoClock.getAsLong();
        if (rounds == spins) {
            rounds++;
            yieldingSince = now;
            stallNanos = STALL_NANOS;
        }
        long waited = now - yieldingSince;
        if (waited < YIELD_NANOS) {
            Thread.yield();
            return;
        }
        if (waited >= stallNanos) {
            stalled = true;
            stallNanos = Long.MAX_VALUE;
        }
        // MPI calls cannot be interrupted, and a set flag would turn the sleep into a spin.
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(Math.min(waited / WAITED_PER_SLEEP, MAX_SLEEP_NANOS));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
