package dev.verba.engine.progress;

import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.params.Param;
import java.util.function.LongSupplier;

/** Spins, then yields, then sleeps for a small share of the time waited so far, so that waking is never very late. */
@SuppressWarnings("ThreadPriorityCheck") // Nothing but speed relies on a yield.
public final class BackoffIdlePolicy implements IdlePolicy {
    public static final Param<Boolean> YIELD_WHEN_IDLE = Param.flag(
            "mpi_yield_when_idle",
            false,
            "Never spin while waiting. That is always so on a host with more ranks than cores.");

    /** Spinning is bounded by time, since a poll takes from nanoseconds to microseconds. */
    static final long SPIN_NANOS = 20_000;

    /** The first so many polls follow each other with no pause either: the answer to a short message comes within them. */
    static final int SPINS_A_CLOCK_READING = 64;
    /** A microsecond or two over shared memory. */
    private static final int BRIEF_POLLS = 256;

    /** A yield that takes so many times the quickest has let another thread run. */
    private static final int SWITCH_FACTOR = 4;

    /** A thread that gives the core back within this time is waiting too, and is probably the peer. */
    private static final long HAND_BACK_NANOS = 300_000;

    /** A peer on this core would have answered after so many yields, so they show what one costs on this machine. */
    static final int LONE_YIELDS = 64;

    private static final long YIELD_NANOS = 5_000_000;
    private static final long MAX_SLEEP_NANOS = 1_000_000;
    private static final int WAITED_PER_SLEEP = 64;

    private final LongSupplier nanoClock;
    private final boolean maySpin;
    private int rounds;
    private boolean spinning;
    private long waitingSince;
    private long quickestYieldNanos = 500;
    private int yieldsOfWait;
    private long quickestOfWaitNanos;

    /**
     * Whether a peer seems to share this core, which it cannot use while this rank spins. The kernel arranges that when
     * the JIT's threads fill another core.
     */
    private boolean sharesCore;

    public BackoffIdlePolicy(boolean spin, LongSupplier nanoClock) {
        this.maySpin = spin;
        this.nanoClock = nanoClock;
    }

    @Override
    public void reset() {
        rounds = 0;
    }

    @Override
    public void idle() {
        if (rounds == 0) {
            spinning = maySpin && !sharesCore;
            yieldsOfWait = 0;
        }
        if (!spinning || ++rounds % SPINS_A_CLOCK_READING == 0) {
            giveWayIfDue();
        } else if (rounds > SPINS_A_CLOCK_READING) {
            Thread.onSpinWait();
        }
    }

    @Override
    public int briefPolls() {
        return maySpin && !sharesCore ? BRIEF_POLLS : 1;
    }

    @Override
    public void testFoundNothing() {
        if (!maySpin || sharesCore) {
            yieldsOfWait = 0;
            yieldCore(nanoClock.getAsLong());
        }
    }

    private void giveWayIfDue() {
        long now = nanoClock.getAsLong();
        if (rounds <= SPINS_A_CLOCK_READING) {
            rounds = SPINS_A_CLOCK_READING + 1;
            waitingSince = now;
        }
        long waited = now - waitingSince;
        spinning &= waited < SPIN_NANOS;
        if (spinning) {
            return;
        }
        if (waited < YIELD_NANOS) {
            yieldCore(now);
        } else {
            Uninterruptibly.parkNanos(Math.min(waited / WAITED_PER_SLEEP, MAX_SLEEP_NANOS));
        }
    }

    private void yieldCore(long now) {
        Thread.yield();
        if (maySpin) {
            long took = nanoClock.getAsLong() - now;
            quickestOfWaitNanos = yieldsOfWait++ == 0 ? took : Math.min(quickestOfWaitNanos, took);
            boolean alone = yieldsOfWait == LONE_YIELDS && quickestOfWaitNanos < HAND_BACK_NANOS;
            quickestYieldNanos = alone ? quickestOfWaitNanos : Math.min(quickestYieldNanos, took);
            sharesCore = took > SWITCH_FACTOR * quickestYieldNanos && took < HAND_BACK_NANOS;
        }
    }
}
