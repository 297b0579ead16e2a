package dev.verba.launcher.job;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs one job, with all that it spawns: starts the ranks, waits for the event that ends it, clears up, and says why it ended. */
public final class Job {
    /** ETIMEDOUT, as under Open MPI. */
    private static final int STATUS_TIMED_OUT = 110;

    /** A rank that loses a link aborts at once, which can be sooner than the system reports the peer's death. */
    private static final long CAUSE_WAIT_NANOS = 50_000_000;

    /** News of a death on another host has further to go. */
    private static final long REMOTE_CAUSE_WAIT_NANOS = 400_000_000;

    private static final long STACKS_WAIT_NANOS = 10_000_000_000L;
    private static final long LAST_OUTPUT_SECONDS = 2;
    private static final Duration NAP = Duration.ofMillis(100);

    private final JobPlan plan;
    private final EventQueue events = new EventQueue();
    private final Spawner spawner;
    private final JobOutput output;
    private final CountDownLatch clearedUp = new CountDownLatch(1);
    private final CountDownLatch reported = new CountDownLatch(1);
    private final List<World> worlds = new ArrayList<>();
    private int worldsOpened;
    private long startNanos;
    private Outcome onceAllHaveEnded = Outcome.SUCCESS;
    private boolean hasSurvivor;

    /** Whether a world that has ended was ready to outlive its children. The status must not depend on which ends first. */
    private boolean wasOutlived;

    private int lastDeathStatus = 1;

    public Job(JobPlan plan) {
        this.plan = plan;
        this.spawner = new Spawner(plan.first(), plan.sites().here(), plan.placer());
        this.output = new JobOutput(plan.output(), events);
    }

    /** {@return the job's exit status} */
    public int run() throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stopOnSignal, "verba-signal"));
        plan.sites().forwardSignals();
        try {
            Outcome outcome = runRanks();
            return plan.timeoutSeconds() == 0 ? report(outcome) : reportInTime(outcome);
        } finally {
            reported.countDown();
        }
    }

    /** Passes on the last output, however slow its reader is, and says why the job ended. {@return the exit status} */
    private int report(Outcome ofRanks) throws InterruptedException {
        Outcome outcome = ofRanks;
        for (String loss : plan.sites().close()) {
            String earlier =
                    outcome.message().isEmpty() ? "" : outcome.message().stripTrailing() + "\n";
            outcome = new Outcome(Math.max(outcome.status(), 1), earlier + "[verba] " + loss);
        }
        Event.Stopped lostOutput = output.failure();
        if (outcome.status() == 0 && lostOutput != null) {
            outcome = Outcome.of(lostOutput);
        }
        if (!outcome.message().isEmpty()) {
            output.say(outcome.message());
        }
        return outcome.status();
    }

    /** The same, but once the time is up it waits for no reader that has stalled. */
    private int reportInTime(Outcome outcome) throws InterruptedException {
        FutureTask<Integer> report = new FutureTask<>(() -> report(outcome));
        Thread reporter = Thread.ofPlatform().daemon().name("verba-report").start(report);
        while (!reporter.join(NAP)) {
            if (leftNanos() <= 0 && output.hasStalled()) {
                JobOutput.sayAtOnce((outcome.message().stripTrailing() + "\n[verba] The time is up (--timeout "
                                + plan.timeoutSeconds() + ") and nobody reads the output, so the rest of it is lost.")
                        .strip());
                return outcome.status() == 0 ? STATUS_TIMED_OUT : outcome.status();
            }
        }
        if (report.state() == Future.State.FAILED) {
            throw new IllegalStateException(report.exceptionNow());
        }
        return report.resultNow();
    }

    private long leftNanos() {
        return plan.timeoutSeconds() == 0
                ? Long.MAX_VALUE
                : TimeUnit.SECONDS.toNanos(plan.timeoutSeconds()) - (System.nanoTime() - startNanos);
    }

    private Outcome runRanks() throws IOException, InterruptedException {
        boolean failed = true;
        try {
            open(plan.first());
            Outcome outcome = supervise();
            failed = !worlds.isEmpty();
            return outcome;
        } finally {
            clearUp(failed);
        }
    }

    private void open(WorldPlan world) throws IOException {
        worlds.add(new World(++worldsOpened, world, plan, events, spawner));
    }

    private void clearUp(boolean failed) throws IOException, InterruptedException {
        try {
            plan.sites().endAll(failed);
            for (World world : worlds) {
                world.stopServing();
            }
        } finally {
            clearedUp.countDown();
        }
    }

    /** Starts ranks only while no news waits, so that a job that fails at once starts no more than it must. */
    private Outcome supervise() throws IOException, InterruptedException {
        startNanos = System.nanoTime();
        while (!worlds.isEmpty()) {
            long leftNanos = leftNanos();
            if (leftNanos <= 0) {
                return timedOut();
            }
            World starting = starting();
            EventQueue.News news = events.next(starting != null ? 0 : leftNanos);
            if (news instanceof EventQueue.Happened(World world, Event event)) {
                Outcome outcome = handle(world, event);
                if (outcome != null) {
                    return outcome;
                }
            } else if (news instanceof EventQueue.Spawned(WorldPlan spawned)) {
                open(spawned);
            } else if (news instanceof EventQueue.Ended(Event.Stopped stop)) {
                worlds.forEach(World::grantGrace);
                return Outcome.of(stop);
            } else if (starting != null) {
                starting.startNextRank(output);
            }
        }
        return hasSurvivor ? onceAllHaveEnded : new Outcome(lastDeathStatus, "[verba] No rank has survived.");
    }

    private Outcome timedOut() throws InterruptedException {
        worlds.forEach(World::grantGrace);
        worlds.forEach(world -> world.stackReport().ask());
        long deadline = System.nanoTime() + STACKS_WAIT_NANOS;
        StringBuilder message = new StringBuilder();
        for (World world : worlds) {
            message.append(world.stackReport().await(deadline));
        }
        message.append("[verba] The job was ended at its time limit (--timeout " + plan.timeoutSeconds() + ").");
        return new Outcome(STATUS_TIMED_OUT, message.toString());
    }

    private @Nullable World starting() {
        for (World world : worlds) {
            if (world.isStarting()) {
                return world;
            }
        }
        return null;
    }

    /** {@return the outcome, if the event ends every world} */
    private @Nullable Outcome handle(World world, Event event) throws IOException, InterruptedException {
        if (!worlds.contains(world)) {
            return null; // It has failed alone, and this is one of its other ranks.
        }
        if (event instanceof Event.Died death) {
            lastDeathStatus = Math.max(1, death.status());
            worlds.stream()
                    .filter(other -> !other.equals(world))
                    .forEach(other -> other.survival().noteDeathElsewhere());
            output.say(world.named(world.referee().obituary(death)).message());
        }
        Outcome outcome = world.referee().judge(event);
        if (outcome == null) {
            return null;
        }
        if (world.mayFailAlone(event) && !world.referee().isOwnEnd(outcome) && isOutlived(world)) {
            output.say(world.named(outcome).message().stripTrailing() + "\n[verba] The other jobs go on without it.");
            retire(world);
            return null;
        }
        if (event instanceof Event.Aborted) {
            return deathBehind(world.named(outcome));
        }
        if (!world.referee().isOwnEnd(outcome)) {
            return world.named(outcome);
        }
        if (onceAllHaveEnded.status() == 0) {
            onceAllHaveEnded = world.named(outcome);
        }
        hasSurvivor |= world.referee().hasSurvivor();
        wasOutlived |= world.survival().outlivesChildren();
        retire(world);
        return null;
    }

    private boolean isOutlived(World failed) {
        return wasOutlived
                || worlds.stream()
                        .anyMatch(other ->
                                !other.equals(failed) && other.survival().outlivesChildren());
    }

    /** Any of its ranks that still run end themselves, as they would if the launcher had died. */
    private void retire(World world) throws IOException {
        world.stopServing();
        plan.sites().release(world.plan().identity().id());
        worlds.remove(world);
        spawner.ended(world.plan());
    }

    /** {@return the outcome of a rank's death that an abort was only the echo of, or else the abort's own} */
    private Outcome deathBehind(Outcome abort) throws InterruptedException {
        long deadline = System.nanoTime() + (plan.sites().areAllHere() ? CAUSE_WAIT_NANOS : REMOTE_CAUSE_WAIT_NANOS);
        for (EventQueue.News news; (news = events.next(deadline - System.nanoTime())) != null; ) {
            if (news instanceof EventQueue.Happened(World world, Event event) && worlds.contains(world)) {
                Outcome outcome = world.referee().judge(event);
                if (outcome != null && world.referee().isSuddenDeath(event)) {
                    return world.named(outcome);
                }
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
