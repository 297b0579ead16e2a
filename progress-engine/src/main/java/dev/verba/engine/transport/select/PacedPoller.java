package dev.verba.engine.transport.select;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Transport;
import java.util.function.LongSupplier;

/**
 * Polls a transport whose poll is a system call less often while it is idle, so that it does not slow the faster ones
 * beside it. It goes by time and not by count, since the caller may sleep between polls.
 */
final class PacedPoller {
    static final long IDLE_AFTER_NANOS = 100_000;
    static final long IDLE_INTERVAL_NANOS = 10_000;

    private final Transport transport;
    private final LongSupplier nanoClock;
    private long lastWorkNanos;
    private long lastPollNanos;

    PacedPoller(Transport transport, LongSupplier nanoClock) {
        this.transport = transport;
        this.nanoClock = nanoClock;
        this.lastWorkNanos = nanoClock.getAsLong();
        this.lastPollNanos = lastWorkNanos;
    }

    int poll(FrameSink sink) {
        long now = nanoClock.getAsLong();
        if (now - lastWorkNanos > IDLE_AFTER_NANOS && now - lastPollNanos < IDLE_INTERVAL_NANOS) {
            return 0;
        }
        lastPollNanos = now;
        int work = transport.poll(sink);
        if (work > 0) {
            lastWorkNanos = now;
        }
        return work;
    }
}
