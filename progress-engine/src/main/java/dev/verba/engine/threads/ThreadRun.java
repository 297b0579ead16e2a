package dev.verba.engine.threads;

import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.JobFiles;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.params.Params;
import java.io.InterruptedIOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.ClosedByInterruptException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a job of threads: starts the ranks, waits for them, and tells the fault from its echoes. */
public final class ThreadRun implements RankThread.Supervisor {
    /** For released ranks to end in. Only one that computes on, deaf to interrupts, uses it up. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    /** Makes what is thrown for a rank that has failed. */
    public interface Blame {
        RuntimeException of(int rank, int ranks, Throwable cause, String details);
    }

    private final ThreadJob job;
    private final Blame blame;
    private final BitSet failedRanks = new BitSet();
    private final List<RankThread> ranks = new ArrayList<>();
    private final CountDownLatch settled = new CountDownLatch(1);
    private final List<RuntimeException> failures = new ArrayList<>();
    private String stacksAtAbort = "";
    private int unfinished;
    private boolean stopped;
    private boolean over;

    public ThreadRun(int size, Params params, Supplier<RankBody> bodies, Blame blame) {
        this.blame = blame;
        job = new ThreadJob(new int[size], this::noteStacks);
        unfinished = size;
        for (int rank = 0; rank < size; rank++) {
            ranks.add(new RankThread(job, rank, params, bodies.get(), this));
        }
    }

    public void runWithin(Duration timeout) {
        AssertionError hang = null;
        boolean interrupted = false;
        try {
            ranks.forEach(RankThread::start);
            if (!settlesWithin(timeout)) {
                hang = hang("did not finish within " + timeout.toMillis() / 1000.0 + " s");
            }
        } catch (InterruptedException e) {
            hang = hang("had not finished when they were interrupted");
            interrupted = true;
        } finally {
            interrupted |= end();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        report(hang);
    }

    private boolean settlesWithin(Duration timeout) throws InterruptedException {
        if (!timeout.isZero()
                && !settled.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)
                && !isDebugged()) {
            return false;
        }
        settled.await();
        return true;
    }

    private static boolean isDebugged() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(option -> option.matches("-(agentlib:|Xrun|agentpath:.*)jdwp.*"));
    }

    private AssertionError hang(String what) {
        return new AssertionError("The " + ranks.size() + " ranks " + what + "." + stacks());
    }

    private String stacks() {
        StringBuilder text = new StringBuilder();
        ranks.forEach(rank -> rank.appendStacks(text));
        return text.toString();
    }

    /** Releases the ranks that are left, and waits for their threads. {@return whether that was interrupted} */
    private boolean end() {
        if (stopUnfinished()) {
            ranks.forEach(RankThread::release);
        }
        long deadline = System.nanoTime() + GRACE.toNanos();
        try {
            for (RankThread rank : ranks) {
                rank.join(Duration.ofNanos(deadline - System.nanoTime()));
            }
            return false;
        } catch (InterruptedException e) {
            return true;
        } finally {
            JobFiles.remove(job.bootstrap(0).jobId());
        }
    }

    private synchronized boolean stopUnfinished() {
        if (unfinished > 0) {
            stop();
        }
        return stopped;
    }

    private void stop() {
        stopped = true;
        job.stop("The job has been ended, since a rank failed or the time ran out.");
        settled.countDown();
    }

    /** A failure can come to light only after a hang: its rank was waiting to close a window or a file on its way out. */
    private synchronized void report(@Nullable AssertionError hang) {
        over = true;
        if (!failures.isEmpty()) {
            RuntimeException first = failures.getFirst();
            failures.subList(1, failures.size()).forEach(first::addSuppressed);
            if (hang != null) {
                first.addSuppressed(hang);
            }
            throw first;
        }
        if (hang != null) {
            throw hang;
        }
        try {
            if (stopped) {
                job.checkRunning();
            }
        } catch (JobAbortedError swallowed) {
            throw failure(swallowed.rank(), swallowed);
        }
    }

    private RuntimeException failure(int rank, Throwable thrown) {
        return blame.of(rank, ranks.size(), thrown, thrown instanceof JobAbortedError ? stacksAtAbort : "");
    }

    /** The library aborts a job that it finds hanging, and then the other ranks' stacks are half the story. */
    private synchronized void noteStacks() {
        if (!stopped && stacksAtAbort.isEmpty()) {
            stacksAtAbort = "\nWhere the ranks were:" + stacks();
        }
    }

    @Override
    public void finished() {
        synchronized (this) {
            if (--unfinished == 0) {
                settled.countDown();
            }
        }
        while (settled.getCount() > 0) {
            try {
                settled.await();
            } catch (InterruptedException _) {
                // The program has left its flag set, which is no failure.
            }
        }
    }

    @Override
    public synchronized boolean failed(int rank, Throwable thrown) {
        if (over) {
            return stopped;
        }
        if (!isEcho(rank, thrown)) {
            failures.add(failure(rank, thrown));
            failedRanks.set(rank);
        }
        stop();
        return true;
    }

    /** {@return whether it comes only of the job's having ended for another reason} */
    private boolean isEcho(int rank, Throwable thrown) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (@Nullable Throwable link = thrown; link != null && seen.add(link); link = link.getCause()) {
            if (link instanceof JobAbortedError abort) {
                return abort.rank() != rank || failedRanks.get(rank);
            }
            if (stopped
                    && (link instanceof InterruptedException
                            || link instanceof InterruptedIOException
                            || link instanceof ClosedByInterruptException)) {
                return true;
            }
        }
        return false;
    }
}
