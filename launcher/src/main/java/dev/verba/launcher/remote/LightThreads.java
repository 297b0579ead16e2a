package dev.verba.launcher.remote;

import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The threads that all hosts share. A host has two of its own at most: the reader of its login, and the JDK's for that process. */
final class LightThreads {
    static {
        // A write to a pipe or a file keeps its carrier, so there must be several, but not one for each host.
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "4");
        System.setProperty("jdk.virtualThreadScheduler.maxPoolSize", "12");
    }

    /** Not virtual, since it must run when every carrier is stuck in a write. */
    private static final ScheduledExecutorService CLOCK = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("verba-clock").factory());

    private LightThreads() {}

    static void start(String name, Runnable task) {
        Thread.ofVirtual().name(name).start(task);
    }

    /** Runs a task that never waits, again and again. Turns that a pause of this process has cost are not made up for. */
    static Future<?> every(int millis, Runnable task) {
        return CLOCK.scheduleWithFixedDelay(task, millis, millis, TimeUnit.MILLISECONDS);
    }
}
