package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.launcher.pmi.PmiServer;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs one job: starts its ranks, waits for the event that ends it, clears up, and says why it ended. */
public final class Job {
    /** ETIMEDOUT, as under Open MPI. */
    private static final int STATUS_TIMED_OUT = 110;

    /** A rank that loses a link aborts at once, which can be sooner than the system reports the peer's death. */
    private static final long CAUSE_WAIT_NANOS = 50_000_000;

    private static final long LAST_OUTPUT_SECONDS = 2;

    private final JobIdentity identity;
    private final JobPlan plan;
    private final EventQueue events = new EventQueue();
    private final Referee referee;
    private final RankProcesses processes;
    private final JobOutput output;
    private final CountDownLatch clearedUp = new CountDownLatch(1);
    private final CountDownLatch reported = new CountDownLatch(1);

    public Job(JobIdentity identity, JobPlan plan, RankStarter starter) {
        this.identity = identity;
        this.plan = plan;
        this.referee = new Referee(plan.placement().size());
        this.processes = new RankProcesses(plan, starter, events);
        this.output = new JobOutput(plan.tagOutput(), events);
    }

    /** {@return the job's exit status} */
    public int run() throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopOnSignal, "verba-signal"));
        try {
            Outcome outcome = runRanks();
            Event.Stopped lostOutput = output.finish();
            if (outcome.status() == 0 && lostOutput != null) {
                outcome = Outcome.of(lostOutput);
            }
            if (!outcome.message().isEmpty()) {
                output.say(outcome.message());
            }
            return outcome.status();
        } finally {
            reported.countDown();
        }
    }

    private Outcome runRanks() throws IOException, InterruptedException {
        try (PmiServer server = PmiServer.start(identity, plan.placement().hostNumbers(), events)) {
            try {
                return supervise(server);
            } finally {
                processes.endAll();
            }
        } finally {
            JobFiles.remove(identity.id());
            clearedUp.countDown();
        }
    }

    /** Starts ranks only while no event waits, so that a job that fails at once starts no more than it must. */
    private Outcome supervise(PmiServer server) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        long limitNanos = plan.timeoutSeconds() == 0 ? Long.MAX_VALUE : TimeUnit.SECONDS.toNanos(plan.timeoutSeconds());
        int started = 0;
        while (true) {
            long leftNanos = limitNanos - (System.nanoTime() - startNanos);
            if (leftNanos <= 0) {
                String reason = "The job was ended at its time limit (--timeout " + plan.timeoutSeconds() + ").";
                return Outcome.of(new Event.Stopped(STATUS_TIMED_OUT, reason));
            }
            boolean starting = started < plan.placement().size();
            Event event = events.next(starting ? 0 : leftNanos);
            if (event != null) {
                Outcome outcome = handle(event);
                if (outcome != null) {
                    return outcome;
                }
            } else if (starting) {
                start(server, started++);
            }
        }
    }

    private void start(PmiServer server, int rank) {
        try {
            output.attach(rank, processes.start(server.ticket(rank)));
        } catch (IOException e) {
            events.add(new Event.Stopped(1, "rank " + rank + " could not be started: " + e.getMessage()));
        }
    }

    private @Nullable Outcome handle(Event event) throws IOException, InterruptedException {
        Outcome outcome = referee.judge(event);
        if (outcome == null && event instanceof Event.Exited exited) {
            processes.sweep(exited.rank());
        }
        return outcome != null && event instanceof Event.Aborted ? deathBehind(outcome) : outcome;
    }

    /** {@return the outcome of a rank's death that an abort was only the echo of, or else the abort's own} */
    private @Nullable Outcome deathBehind(Outcome abort) throws InterruptedException {
        long deadline = System.nanoTime() + CAUSE_WAIT_NANOS;
        for (Event event; (event = events.next(deadline - System.nanoTime())) != null; ) {
            Outcome outcome = referee.judge(event);
            if (referee.isSuddenDeath(event)) {
                return outcome;
            }
        }
        return abort;
    }

    /** The JVM exits, with 128 + the signal's number, when this returns. */
    private void stopOnSignal() {
        events.add(new Event.Stopped(1, "mpiexec was told to stop, so the job was ended."));
        try {
            clearedUp.await();
            reported.await(LAST_OUTPUT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
