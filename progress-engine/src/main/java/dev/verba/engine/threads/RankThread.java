package dev.verba.engine.threads;

import dev.verba.engine.Engine;
import dev.verba.engine.UntilTheJobEnds;
import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.diagnostics.Log;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.BackoffIdlePolicy;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.select.SelectedNetwork;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/** A rank that is a thread, with the platform threads that it starts. */
final class RankThread {
    private static final long NAP_NANOS = 1_000_000;
    private static final int MAX_NAPS = 2000;

    interface Supervisor {
        /** Waits until the job's outcome is settled, since the end of a rank's thread may set off an abort. */
        void finished();

        /** Ends the job. {@return false if it had finished well before, so that nobody will hear of this} */
        boolean failed(int rank, Throwable thrown);
    }

    private final ThreadJob job;
    private final int rank;
    private final Params params;
    private final RankBody body;
    private final Supervisor supervisor;
    private final ThreadGroup family;
    private final Thread main;

    RankThread(ThreadJob job, int rank, Params params, RankBody body, Supervisor supervisor) {
        this.job = job;
        this.rank = rank;
        this.params = params;
        this.body = body;
        this.supervisor = supervisor;
        family = new ThreadGroup("rank-" + rank) {
            @Override
            public void uncaughtException(Thread thread, Throwable thrown) {
                if (!body.hasCalledMpi() || !supervisor.failed(rank, thrown)) {
                    super.uncaughtException(thread, thrown);
                }
            }
        };
        main = Thread.ofPlatform().group(family).name(family.getName()).daemon().unstarted(this::run);
    }

    void start() {
        main.start();
    }

    /** Wakes the rank's threads from waits outside the engine. The job has been stopped. */
    void release() {
        family.interrupt();
        // On a thread of its own, since a rank that hangs in a reduction keeps the engine's lock.
        Thread.ofVirtual().name("verba-release").start(() -> {
            try {
                job.checkRunning();
            } catch (JobAbortedError abort) {
                failFutures(abort);
            }
        });
    }

    /** A {@code join} is deaf to interrupts, and a rank that has not noticed the end may yet make more futures. */
    private void failFutures(JobAbortedError abort) {
        boolean running = true;
        for (int naps = 0; running && naps < MAX_NAPS; naps++) {
            running = main.isAlive();
            body.failFutures(abort);
            LockSupport.parkNanos(NAP_NANOS);
        }
    }

    void join(Duration limit) throws InterruptedException {
        if (main.isAlive()) {
            var _ = main.join(limit);
        }
    }

    void appendStacks(StringBuilder text) {
        Thread[] threads = new Thread[family.activeCount()];
        family.enumerate(threads);
        for (Thread thread : Arrays.stream(threads).filter(Objects::nonNull).toList()) {
            if (!thread.getName().startsWith("verba-")) {
                text.append("\nrank ").append(rank);
                text.append(thread.equals(main) ? ":" : ", thread \"" + thread.getName() + "\":");
                Arrays.stream(thread.getStackTrace())
                        .forEach(frame -> text.append("\n\tat ").append(frame));
            }
        }
    }

    private void run() {
        try {
            body.run(this::joinJob);
            supervisor.finished();
        } catch (Throwable e) {
            var _ = supervisor.failed(rank, e);
            abandon();
        }
    }

    /** It never spins, as other jobs may be running. */
    private Engine joinJob() {
        var context = new TransportContext(job.bootstrap(rank), params, new Diagnostics(rank, Log::show));
        var idle = new UntilTheJobEnds(context.bootstrap(), new BackoffIdlePolicy(false, System::nanoTime));
        return new Engine(context, SelectedNetwork.open(context), idle);
    }

    /** The rank's other threads notice within a moment that the job has ended, and its memory must outlast them. */
    private void abandon() {
        for (int naps = 0; !body.abandon() && naps < MAX_NAPS; naps++) {
            var _ = Thread.interrupted();
            LockSupport.parkNanos(NAP_NANOS);
        }
    }
}
