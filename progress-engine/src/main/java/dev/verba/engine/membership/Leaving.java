package dev.verba.engine.membership;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.p2p.Closes.Close;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Param;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.TransportContext;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * How a rank leaves its job: it parts from other jobs, meets its own at the launcher's fence, and closes its links. The
 * fence blocks, so it gets a thread of its own while the caller serves peers. The lock is held.
 */
public final class Leaving {
    public static final Param<Boolean> SHOW_COUNTERS =
            Param.flag("mpi_show_counters", false, "Print each rank's counters on standard error at Finalize.");

    private final TransportContext context;
    private final Network network;
    private final Messenger messenger;
    private final Progress progress;
    private final JobTrouble trouble;
    private @Nullable ConnectedJobs otherJobs;
    private @Nullable CompletableFuture<Void> meeting;
    private @Nullable CompletableFuture<Void> lastFence;
    private boolean closed;

    public Leaving(
            TransportContext context, Network network, Messenger messenger, Progress progress, JobTrouble trouble) {
        this.context = context;
        this.network = network;
        this.messenger = messenger;
        this.progress = progress;
        this.trouble = trouble;
    }

    /** The rank has begun to deal with other jobs, which it must leave too. */
    public void include(ConnectedJobs jobs) {
        otherJobs = jobs;
    }

    /** Waits until all ranks have come, and leaves the links open. {@return false if the close has given way} */
    public boolean meet(Close close) {
        if (meeting == null) {
            meeting = beginFence();
        }
        if (!awaitFence(meeting, close)) {
            return false;
        }
        messenger.departures().dismiss();
        return true;
    }

    /** Stays in the job after a meeting, so that there can be another. */
    public void stay() {
        meeting = null;
        messenger.departures().stay();
    }

    /** Waits as {@link #meet} does, but then releases everything. */
    public boolean leave(Close close) {
        if (lastFence == null) {
            if (otherJobs != null && !close.awaitExternal(progress, otherJobs.leave())) {
                return false;
            }
            lastFence = beginFence();
            trouble.expectPeersToLeave(lastFence);
        }
        if (!awaitFence(lastFence, close)) {
            return false;
        }
        finish();
        return true;
    }

    private void finish() {
        if (otherJobs != null) {
            otherJobs.close();
        }
        if (context.params().get(SHOW_COUNTERS)) {
            Diagnostics diagnostics = context.diagnostics();
            diagnostics.counters().forEach((name, value) -> diagnostics.notice("counter " + name + " " + value));
        }
        closed = true;
        messenger.close();
        context.bootstrap().close();
    }

    /** PMI-1 cannot look up an address during a fence, and the peer may need that link before it can come to the fence. */
    private CompletableFuture<Void> beginFence() {
        network.lookUpAhead(messenger.standstill().successor());
        progress.await(() -> !network.needsLauncher());
        return CompletableFuture.runAsync(
                context.bootstrap()::fence,
                task -> Thread.ofPlatform().name("verba-finalize").daemon().start(task));
    }

    private boolean awaitFence(CompletableFuture<Void> fence, Close close) {
        messenger.departures().announce();
        if (!close.awaitFence(progress, fence::isDone)) {
            return false;
        }
        fence.join();
        return true;
    }

    /** Releases everything without the other ranks. */
    public void abandon() {
        if (!closed) {
            closed = true;
            if (otherJobs != null) {
                otherJobs.ports().closeAll();
                otherJobs.close();
            }
            messenger.close();
        }
    }
}
