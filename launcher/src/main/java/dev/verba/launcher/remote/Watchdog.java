package dev.verba.launcher.remote;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/** Notices that the other end has gone silent. It counts its own naps, so a pause of this process blames no one. */
final class Watchdog {
    private final AtomicInteger silentSeconds = new AtomicInteger();
    private final Thread thread = new Thread(this::watch, "verba-watchdog");
    private final IntConsumer onSilence;
    private volatile int limitSeconds;

    /** {@code onSilence} gets the limit that has passed. */
    Watchdog(int limitSeconds, IntConsumer onSilence) {
        this.limitSeconds = limitSeconds;
        this.onSilence = onSilence;
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    void heard() {
        silentSeconds.set(0);
    }

    void limit(int seconds) {
        limitSeconds = seconds;
    }

    private void watch() {
        try {
            do {
                Thread.sleep(1000);
            } while (silentSeconds.incrementAndGet() <= limitSeconds);
            onSilence.accept(limitSeconds);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
