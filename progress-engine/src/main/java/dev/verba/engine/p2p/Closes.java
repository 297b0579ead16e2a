package dev.verba.engine.p2p;

import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * This rank's collective closes: Finalize, and the freeing of windows and files. An exception may be on its way through
 * one, which Java does not show it. So a close waits for the other ranks until it learns that they will not come, and then
 * <i>gives way</i>: it returns, and its work goes on in the background. The lock is held.
 */
public final class Closes {
    /** How sure it is that the other ranks will not come, in rising order. */
    public enum Evidence {
        NONE,
        /** Nothing has moved in the job for long, but a rank polls, has other threads or deals with other jobs. */
        LIKELY,
        PROVEN,
        /** There is none such: a close that asks for it never gives way. */
        UNATTAINABLE
    }

    /** One call's wait for the other ranks. */
    public final class Close implements Condition {
        private final Evidence needed;
        private Evidence heard = alreadyHeard();
        private Condition work = () -> true;
        private boolean atFence;
        private boolean waiting;

        private Close(Evidence needed) {
            this.needed = needed;
        }

        /** {@return true once the work is done, or false if this has given way} */
        public boolean await(Progress progress, Condition awaited) {
            return await(progress::await, awaited);
        }

        /** The same for work that no message announces. */
        public boolean awaitExternal(Progress progress, Condition awaited) {
            return await(progress::awaitExternal, awaited);
        }

        private boolean await(Consumer<Condition> wait, Condition awaited) {
            work = awaited;
            waiting = true;
            if (!unfinished.contains(this)) {
                unfinished.add(this);
            }
            try {
                wait.accept(this);
            } finally {
                waiting = false;
                unfinished.removeIf(close -> !close.waiting && close.work.isMet());
            }
            if (work.isMet()) {
                return true;
            }
            lastHeard = released ? Evidence.PROVEN : heard;
            eventsAtGivingWay = messenger.progress.events();
            return false;
        }

        /** Like {@link #await}, for the launcher's fence, which ends once every rank has come to it. */
        public boolean awaitFence(Progress progress, Condition awaited) {
            atFence = true;
            try {
                return awaitExternal(progress, awaited);
            } finally {
                atFence = false;
            }
        }

        /** Its work is done, and may be reused for something else. */
        public void forget() {
            unfinished.remove(this);
        }

        @Override
        public boolean isMet() {
            return work.isMet() || yieldsTo(released ? Evidence.PROVEN : heard);
        }

        @Override
        public boolean isHopeless(Departures departures) {
            return work.isHopeless(departures);
        }

        private boolean yieldsTo(Evidence evidence) {
            return waiting && evidence.compareTo(needed) >= 0;
        }
    }

    /** Ample for an exception to pass the blocks round it. */
    private static final Duration UNWINDING = Duration.ofSeconds(2);

    private final Messenger messenger;
    private final List<Close> unfinished = new ArrayList<>();

    // An exception passes nested blocks one after another, so what one close has heard holds until something happens.
    private Evidence lastHeard = Evidence.NONE;
    private long eventsAtGivingWay = -1;
    private long outOfStepUntil = System.nanoTime();

    private volatile boolean released;
    private volatile boolean releasedByPeer;

    Closes(Messenger messenger) {
        this.messenger = messenger;
    }

    /** {@return a close that gives way on that evidence} Call it before the close sends anything. */
    public Close begin(Evidence needed) {
        return new Close(needed);
    }

    /**
     * A close has found the other ranks in another call, so those that follow it at once need not wait. That holds
     * whatever arrives meanwhile: the others have failed too, and are on their own way out.
     */
    public void foundOutOfStep() {
        outOfStepUntil = System.nanoTime() + UNWINDING.toNanos();
    }

    /** The program has dealt with what {@link #foundOutOfStep} told of. */
    public void backInStep() {
        outOfStepUntil = System.nanoTime();
    }

    private Evidence alreadyHeard() {
        if (System.nanoTime() - outOfStepUntil < 0) {
            return Evidence.PROVEN;
        }
        return messenger.progress.events() == eventsAtGivingWay ? lastHeard : Evidence.NONE;
    }

    /**
     * The job is about to be ended. From now on, that peer's closes give way at once.
     *
     * @param peer {@link Messenger#ANY} for all that this rank has met
     */
    public void release(int peer) {
        if (peer == Messenger.ANY) {
            messenger.metPeers().forEach(this::release);
        } else {
            messenger.peer(peer).submitControl(to -> to.trySendControl(Frame.GIVE_WAY, MessageTransfer.NO_ID));
        }
    }

    /** The same for this rank. */
    public void release() {
        released = true;
        messenger.progress.noteEvent();
    }

    /** {@return whether this rank's closes have been released} Any thread may ask. */
    public boolean areReleased() {
        return released;
    }

    /** {@return whether a peer, or a tool, has released them, and so is about to end the job} Any thread may ask. */
    public boolean areReleasedByPeer() {
        return releasedByPeer;
    }

    void onGiveWay() {
        releasedByPeer = true;
        release();
    }

    boolean isEmpty() {
        return unfinished.isEmpty();
    }

    boolean isAtFence() {
        return unfinished.stream().anyMatch(close -> close.atFence);
    }

    boolean hasUnfinished() {
        return unfinished.stream().anyMatch(close -> !close.work.isMet());
    }

    boolean wouldGiveWayTo(Evidence evidence) {
        return unfinished.stream().anyMatch(close -> close.yieldsTo(evidence));
    }

    void hear(Evidence evidence) {
        if (wouldGiveWayTo(evidence)) {
            unfinished.forEach(close -> close.heard = evidence);
            messenger.progress.noteEvent();
        }
    }
}
