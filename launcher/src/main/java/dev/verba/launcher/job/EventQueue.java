package dev.verba.launcher.job;

import dev.verba.launcher.pmi.PmiListener;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Carries events, of which each rank causes a handful, to the thread that runs the job. */
final class EventQueue implements PmiListener {
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    void add(Event event) {
        events.add(event);
    }

    /** {@return the next event, or null if none comes in this time} */
    @Nullable
    Event next(long timeoutNanos) throws InterruptedException {
        return events.poll(timeoutNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void joined(int rank) {
        add(new Event.Joined(rank));
    }

    @Override
    public void finished(int rank) {
        add(new Event.Finished(rank));
    }

    @Override
    public void aborted(int rank, int status, String message) {
        add(new Event.Aborted(rank, status, message));
    }

    @Override
    public void serverFailed(Exception cause) {
        add(new Event.Stopped(1, "mpiexec cannot serve its ranks: " + cause));
    }
}
