package dev.verba.launcher.remote;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Notices that the other end has gone silent. It counts its own naps, so a pause of this process blames no one. */
final class Watchdog {
    private final AtomicInteger silentSeconds = new AtomicInteger();
    private final IntConsumer onSilence;
    private volatile int limitSeconds;

    /** {@code onSilence} gets the limit that has passed, each second from then on. */
    Watchdog(int limitSeconds, IntConsumer onSilence) {
        this.limitSeconds = limitSeconds;
        this.onSilence = onSilence;
    }

    void start() {
        var _ = LightThreads.every(1000, () -> {
            int limit = limitSeconds;
            if (silentSeconds.incrementAndGet() > limit) {
                onSilence.accept(limit);
            }
        });
    }

    /** Also counts as news from the other end. */
    void limit(int seconds) {
        heard();
        limitSeconds = seconds;
    }

    void heard() {
        silentSeconds.set(0);
    }
}
