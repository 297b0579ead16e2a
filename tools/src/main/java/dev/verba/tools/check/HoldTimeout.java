package dev.verba.tools.check;

import java.time.Duration;

/**
 * How long the tool keeps a rank waiting where the library would not. A program that depends on buffering in a way that
 * cannot be proved, as when a rank polls, must still finish; so the time halves whenever it runs out.
 */
final class HoldTimeout {
    private static final Duration AT_FIRST = Duration.ofSeconds(10);

    /** Long enough to prove a deadlock in. */
    private static final Duration LEAST = Duration.ofMillis(1250);

    private long nanos = AT_FIRST.toNanos();
    private boolean spent;

    boolean isOver(long sinceNanos, long nowNanos) {
        return nowNanos - sinceNanos > nanos;
    }

    void ranOut() {
        spent = nanos <= LEAST.toNanos();
        nanos = spent ? nanos : Math.max(nanos / 2, LEAST.toNanos());
    }

    /** From now on nothing is to be held. */
    void giveUp() {
        nanos = -1;
        spent = true;
    }

    /** {@return whether even the least has run out} */
    boolean isSpent() {
        return spent;
    }
}
