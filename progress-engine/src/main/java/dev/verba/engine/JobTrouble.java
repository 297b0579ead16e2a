package dev.verba.engine;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.message.Trouble;
import dev.verba.engine.transport.LinkFailure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Ends the job when a link is lost or the ranks are out of step. */
final class JobTrouble implements Trouble {
    /** If the peer has died, the launcher ends this rank within that time, and knows the peer's exit status. */
    private static final Duration LAUNCHER_GRACE = Duration.ofSeconds(3);

    /** Once one rank has heard of the end of a fence, all have within this time. */
    private static final Duration FENCE_GRACE = Duration.ofSeconds(60);

    /** MPI_ERR_OTHER, since a job's status is its error class. */
    private static final int STATUS = 16;

    private final Bootstrap bootstrap;
    private @Nullable CompletableFuture<Void> lastFence;
    private @Nullable BiConsumer<Integer, LinkFailure> otherJobs;
    private volatile @Nullable Runnable lastWords;

    JobTrouble(Bootstrap bootstrap) {
        this.bootstrap = bootstrap;
    }

    /** From now on a peer may be past the last fence, and closing its links. */
    void expectPeersToLeave(CompletableFuture<Void> fence) {
        lastFence = fence;
    }

    /** Names who judges the links to peers beyond this job's ranks. */
    void leaveToOtherJobs(BiConsumer<Integer, LinkFailure> judge) {
        otherJobs = judge;
    }

    @Override
    public void linkFailed(int peer, LinkFailure failure) {
        if (otherJobs != null && peer >= bootstrap.size()) {
            otherJobs.accept(peer, failure);
        } else if (lastFence == null || !failure.peerMayBeDead() || !endsSoon(lastFence)) {
            lost("rank " + peer, failure);
        }
    }

    /** A peer that has left properly is past the fence. Otherwise it may be waiting for a message that was lost. */
    private static boolean endsSoon(CompletableFuture<Void> fence) {
        return fence.handle((_, _) -> true)
                .completeOnTimeout(false, FENCE_GRACE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    /** Any thread may call it. */
    void lost(String peer, LinkFailure failure) {
        if (failure.peerMayBeDead()) {
            try {
                Thread.sleep(LAUNCHER_GRACE);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        abort("cannot reach " + peer + ": " + failure.reason());
    }

    @Override
    public void outOfStep(String text) {
        abort("out of step with the other ranks: " + text);
    }

    private void abort(String text) {
        abort(STATUS, "[verba] rank " + bootstrap.rank() + ": " + text);
    }

    void beforeAbort(Runnable step) {
        lastWords = step;
    }

    void abort(int status, String message) {
        Runnable step = lastWords;
        if (step != null) {
            step.run();
        }
        bootstrap.abort(status, message);
    }
}
