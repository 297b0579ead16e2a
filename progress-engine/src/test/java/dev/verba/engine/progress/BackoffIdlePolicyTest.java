package dev.verba.engine.progress;

import static dev.verba.engine.progress.BackoffIdlePolicy.SPINS_A_CLOCK_READING;
import static dev.verba.engine.progress.BackoffIdlePolicy.SPIN_NANOS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.os.Uninterruptibly;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** A round that spins does not read the clock, and one that gives way does. That is how these tests tell them apart. */
class BackoffIdlePolicyTest {
    private long now;
    private long nanosAReading;
    private int readings;

    private BackoffIdlePolicy policy(boolean spin) {
        return new BackoffIdlePolicy(spin, () -> {
            readings++;
            return now += nanosAReading;
        });
    }

    private int readingsIn(IdlePolicy policy, int rounds) {
        readings = 0;
        for (int i = 0; i < rounds; i++) {
            policy.idle();
        }
        return readings;
    }

    @Test
    void itSpinsForATimeAndNotForACount() {
        IdlePolicy policy = policy(true);
        assertEquals(0, readingsIn(policy, SPINS_A_CLOCK_READING - 1));
        assertEquals(101, readingsIn(policy, 100 * SPINS_A_CLOCK_READING));
        now += SPIN_NANOS;
        readingsIn(policy, SPINS_A_CLOCK_READING);
        assertTrue(readingsIn(policy, 10) >= 10);
        policy.reset();
        assertEquals(0, readingsIn(policy, 10));
    }

    @Test
    void aRankThatMayNotSpinGivesWayAtOnce() {
        assertEquals(10, readingsIn(policy(false), 10));
    }

    @Test
    void itStopsSpinningWhileYieldsShowAPeerOnItsCore() {
        IdlePolicy policy = policy(true);
        nanosAReading = SPIN_NANOS;
        readingsIn(policy, 2 * SPINS_A_CLOCK_READING);
        policy.reset();
        nanosAReading = 500;
        assertTrue(readingsIn(policy, 1) > 0);
        policy.reset();
        assertEquals(0, readingsIn(policy, 10));
    }

    @Test
    void itSpinsAgainOnceALongWaitHasShownThatEveryYieldIsSlow() {
        IdlePolicy policy = policy(true);
        nanosAReading = SPIN_NANOS;
        readingsIn(policy, 2 * SPINS_A_CLOCK_READING + BackoffIdlePolicy.LONE_YIELDS);
        policy.reset();
        assertEquals(0, readingsIn(policy, 10));
    }

    @Test
    void anInterruptIsKeptAndLeavesNoPermitThatWouldEndTheSleep() throws InterruptedException {
        AtomicBoolean kept = new AtomicBoolean();
        Thread sleeper = Thread.ofPlatform().daemon().start(() -> {
            Thread.currentThread().interrupt();
            Uninterruptibly.parkNanos(Long.MAX_VALUE / 2);
            kept.set(Thread.interrupted());
        });
        assertFalse(sleeper.join(Duration.ofMillis(50)));
        while (!sleeper.join(Duration.ofMillis(1))) {
            LockSupport.unpark(sleeper);
        }
        assertTrue(kept.get());
    }
}
