package dev.verba.engine.onesided;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Progress;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Post, start, complete and wait. A start does not wait: the first access to a target waits for its post, and so does
 * the complete.
 */
public final class GroupEpochs {
    private final Progress progress;
    private final OriginAccesses traffic;
    private final Channel channel;
    private final Exposure exposure;

    /** Null unless a start is open. */
    private @Nullable List<Target> started;

    /** The posts on their way and the completes to come. Null unless a post is open. */
    private @Nullable ArrayDeque<Operation> awaited;

    private final Condition exposureIsOver = Condition.of(this::isExposureOver, this::isExposureHopeless);

    GroupEpochs(Progress progress, OriginAccesses traffic, Exposure exposure) {
        this.progress = progress;
        this.traffic = traffic;
        this.channel = traffic.channel;
        this.exposure = exposure;
    }

    boolean isStarted() {
        return started != null;
    }

    void requireClosed() {
        if (started != null) {
            throw new Mistake(ErrorClass.RMA_SYNC, "The epoch of a start is still open. Call complete first.");
        }
        requireNoPost();
    }

    private void requireNoPost() {
        if (awaited != null) {
            throw new Mistake(ErrorClass.RMA_SYNC, "The epoch of a post is still open. Call waitFor first.");
        }
    }

    public void post(int[] origins) {
        requireNoPost();
        ArrayDeque<Operation> messages = new ArrayDeque<>();
        for (int origin : origins) {
            exposure.posted.set(origin);
            messages.add(channel.receiveFromCall(origin, WindowProtocol.COMPLETE));
            messages.add(channel.send(origin, WindowProtocol.POST, 0));
        }
        awaited = messages;
        VarHandle.fullFence();
        messages.forEach(Operation::start);
    }

    /** {@return whether every origin has completed, which closes the post's epoch} */
    public boolean endPost(boolean waiting) {
        if (awaited == null) {
            throw new Mistake(ErrorClass.RMA_SYNC, "No post is open on this window. Call post first.");
        }
        if (waiting) {
            progress.await(exposureIsOver);
        } else if (!progress.test(exposureIsOver)) {
            return false;
        }
        awaited = null;
        exposure.posted.clear();
        traffic.requireAllAlive();
        VarHandle.fullFence();
        return true;
    }

    private boolean isExposureOver() {
        while (awaited != null && !awaited.isEmpty() && awaited.getFirst().isMet()) {
            awaited.removeFirst().recycle();
        }
        return awaited == null || awaited.isEmpty();
    }

    private boolean isExposureHopeless(Departures departures) {
        return awaited != null && awaited.stream().anyMatch(message -> message.isHopeless(departures));
    }

    void start(int[] ranks) {
        List<Target> targets = new ArrayList<>(ranks.length);
        for (int rank : ranks) {
            Target target = traffic.target(rank);
            targets.add(target);
            target.post = channel.receiveFromCall(target.rank, WindowProtocol.POST);
            target.post.start();
        }
        started = targets;
    }

    public void complete() {
        List<Target> targets = started;
        if (targets == null) {
            throw new Mistake(ErrorClass.RMA_SYNC, "No start is open on this window. Call start first.");
        }
        started = null;
        targets.forEach(traffic::beginFlush);
        List<Send> notices = new ArrayList<>();
        for (Target target : targets) {
            progress.await(Objects.requireNonNull(target.post));
            target.post = null;
            traffic.endFlush(target);
            VarHandle.fullFence();
            notices.add(channel.send(target.rank, WindowProtocol.COMPLETE, 0));
            notices.getLast().start();
        }
        for (Send notice : notices) {
            progress.await(notice);
            notice.recycle();
        }
        traffic.requireAllAlive();
        traffic.throwAnyError();
    }
}
