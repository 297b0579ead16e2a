package dev.verba.disni;

import java.util.concurrent.TimeUnit;

/** Cuts a wait for an event into slices, between which the waiter notices that its channel has been closed. */
final class Timeout {
    private static final int SLICE_MILLIS = 100;

    private Timeout() {}

    /** {@return how long to wait next, or 0 if the time is up} A time-out below 0 is for ever. */
    static int nextSliceMillis(long startNanos, int timeoutMillis) {
        long spentMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        return timeoutMillis < 0 ? SLICE_MILLIS : Math.clamp(timeoutMillis - spentMillis, 0, SLICE_MILLIS);
    }
}
