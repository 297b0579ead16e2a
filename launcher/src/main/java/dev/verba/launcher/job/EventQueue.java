package dev.verba.launcher.job;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Carries news, of which each rank causes a handful, to the thread that runs the job. */
final class EventQueue {
    sealed interface News {}

    record Happened(World world, Event event) implements News {}

    record Spawned(WorldPlan plan) implements News {}

    record Ended(Event.Stopped stop) implements News {}

    private final BlockingQueue<News> queue = new LinkedBlockingQueue<>();

    void add(News news) {
        queue.add(news);
    }

    void add(Event.Stopped stop) {
        add(new Ended(stop));
    }

    /** {@return the next news, or null if none comes in this time} */
    @Nullable
    News next(long timeoutNanos) throws InterruptedException {
        return queue.poll(timeoutNanos, TimeUnit.NANOSECONDS);
    }
}
