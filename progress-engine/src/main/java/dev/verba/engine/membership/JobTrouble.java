package dev.verba.engine.membership;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.os.Uninterruptibly;
import dev.verba.engine.progress.Trouble;
import dev.verba.engine.transport.LifeSigns;
import dev.verba.engine.transport.LinkFailure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Ends the job when a link is lost, the ranks are out of step or the engine is broken. */
public final class JobTrouble implements Trouble {
    /** If the peer has died, the launcher ends this rank within that time, and knows the peer's exit status. */
    private static final Duration LAUNCHER_GRACE = Duration.ofSeconds(3);

    /** Once one rank has heard of the end of a fence, all have within this time. */
    private static final Duration FENCE_GRACE = Duration.ofSeconds(60);

    private static final Duration NAP = Duration.ofMillis(10);

    private final Bootstrap bootstrap;
    private final CrashReport breakdown;

    /** Whether the loss of a link within the job is being judged. The first stands for all. */
    private boolean judging;

    private volatile @Nullable CompletableFuture<Void> lastFence;
    private @Nullable BiConsumer<Integer, LinkFailure> otherJobs;
    private volatile @Nullable Runnable lastWords;

    // Null unless the job outlives its ranks.
    private @Nullable Deaths deaths;
    private @Nullable IntPredicate isDead;
    private volatile @Nullable LifeSigns lifeSigns;

    public JobTrouble(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
        this.breakdown = new CrashReport(CrashReport.Origin.ENGINE, bootstrap.rank(), this::abort);
    }

    /** From now on a peer may be past the last fence, and closing its links. */
    void expectPeersToLeave(CompletableFuture<Void> fence) {
        lastFence = fence;
    }

    /** Names who judges the links to peers beyond this job's ranks. */
    public void leaveToOtherJobs(BiConsumer<Integer, LinkFailure> judge) {
        otherJobs = judge;
    }

    /** Names who judges the ranks of a job that outlives them, and what tells on any thread whether one has been found dead. */
    public void leaveTo(Deaths judge, IntPredicate verdict, @Nullable LifeSigns signs) {
        deaths = judge;
        isDead = verdict;
        lifeSigns = signs;
    }

    @Override
    public void linkFailed(int peer, LinkFailure failure) {
        if (otherJobs != null && peer >= bootstrap.size()) {
            otherJobs.accept(peer, failure);
        } else if (deaths != null && isDead != null) {
            IntPredicate verdict = isDead;
            if (lastFence != null || !failure.peerMayBeDead() || !deaths.suspect(peer, failure.reason())) {
                abortUnless(
                        () -> verdict.test(peer) || hasLeft(),
                        lastFence == null ? LAUNCHER_GRACE : FENCE_GRACE,
                        "rank " + peer,
                        failure);
            }
        } else if (!failure.peerMayBeDead()) {
            lost("rank " + peer, failure);
        } else if (!judging) {
            judging = true;
            // A peer that has left properly is past the fence. Otherwise it may be waiting for a message that was lost.
            abortUnless(this::hasLeft, lastFence == null ? LAUNCHER_GRACE : FENCE_GRACE, "rank " + peer, failure);
        }
    }

    private boolean hasLeft() {
        CompletableFuture<Void> fence = lastFence;
        return fence != null && fence.isDone();
    }

    /** Any thread may call it. If the peer may be dead, it returns, and the job ends a little later. */
    void lost(String peer, LinkFailure failure) {
        lost(peer, failure, () -> false);
    }

    /** The same, unless that turns out to be harmless meanwhile. */
    void lost(String peer, LinkFailure failure, BooleanSupplier harmless) {
        if (failure.peerMayBeDead()) {
            abortUnless(harmless, LAUNCHER_GRACE, peer, failure);
        } else {
            abortUnreachable(peer, failure);
        }
    }

    /** The grace passes on a thread of its own, since the caller is inside a poll. */
    private void abortUnless(BooleanSupplier harmless, Duration grace, String peer, LinkFailure failure) {
        long deadline = System.nanoTime() + grace.toNanos();
        Thread.ofPlatform().daemon().name("verba-link-lost").start(() -> {
            try {
                while (!harmless.getAsBoolean()) {
                    bootstrap.checkRunning();
                    if (System.nanoTime() - deadline >= 0) {
                        abortUnreachable(peer, failure);
                    }
                    Uninterruptibly.parkNanos(NAP.toNanos());
                }
            } catch (JobAbortedError _) {
                // The process lives on, and the rank's own threads find out.
            }
        });
    }

    private void abortUnreachable(String peer, LinkFailure failure) {
        abort("cannot reach " + peer + ": " + failure.reason());
    }

    @Override
    public void broken(Throwable error) {
        if (error instanceof JobAbortedError ended) {
            throw ended;
        }
        breakdown.uncaughtException(Thread.currentThread(), error);
        bootstrap.checkRunning();
    }

    @Override
    public void outOfStep(String text) {
        abort("out of step with the other ranks: " + text);
    }

    private void abort(String text) {
        abort(ErrorClass.OTHER, "[verba] rank " + bootstrap.rank() + ": " + text);
    }

    public void beforeAbort(Runnable step) {
        lastWords = step;
    }

    public void abort(int status, String message) {
        Runnable step = lastWords;
        if (step != null) {
            step.run();
        }
        LifeSigns signs = lifeSigns;
        if (signs != null) {
            signs.withdraw(); // The others would go on without this rank, until they were ended too.
        }
        bootstrap.abort(status, message);
    }
}
