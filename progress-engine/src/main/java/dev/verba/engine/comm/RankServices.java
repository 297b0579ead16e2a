package dev.verba.engine.comm;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.collective.CollectiveEngine;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.group.ContextMint;
import dev.verba.engine.group.Directory;
import dev.verba.engine.membership.ConnectedJobs;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.p2p.BufferedSends;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.ProgressThread;
import dev.verba.engine.transport.Link;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts of a rank that its communicators, windows and files use. */
public record RankServices(
        Messenger messenger,
        Progress progress,
        ProgressThread progressThread,
        Bootstrap bootstrap,
        Params params,
        Diagnostics diagnostics,
        CollectiveEngine collectives,
        Directory directory,
        ContextMint contexts,
        BufferedSends bufferedSends,
        Recovery recovery,
        Supplier<ConnectedJobs> otherJobs) {
    /** What a leader announces when it has no context left, so that every rank fails and none waits. */
    static final long NO_CONTEXT = 0;

    /** {@return a context for {@link Communicator#checked}} */
    long mintContext() {
        return contexts.isExhausted() ? NO_CONTEXT : contexts.next();
    }

    /** Does the work that is ready. A program may loop on a call that never has to wait, and must not starve its peers. */
    public void poll() {
        progress.test(() -> false);
    }

    /**
     * Survivors need each other's answers even while they compute, so after a first failure the progress thread steps in. Ranks that
     * are threads cannot die apart. Any thread may call it.
     */
    public void keepAnswering() {
        if (!bootstrap.isInOneProcess()) {
            progressThread.acquireOnceAway();
        }
    }

    public Link awaitLink(int peer) {
        Link link = awaitLinkUnlessDead(peer);
        if (link == null) {
            throw Mistake.of(messenger.failures().deathOf(peer));
        }
        return link;
    }

    public @Nullable Link awaitLinkUnlessDead(int peer) {
        if (messenger.link(peer) == null) {
            progress.await(
                    () -> messenger.link(peer) != null || messenger.failures().isDead(peer));
        }
        return messenger.link(peer);
    }

    public Slab takeScratch(int bytes) {
        return Objects.requireNonNull(messenger.scratch().tryTake(bytes));
    }
}
