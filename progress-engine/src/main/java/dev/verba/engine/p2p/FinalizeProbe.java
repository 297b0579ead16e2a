package dev.verba.engine.p2p;

import dev.verba.engine.progress.Composite;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether a peer has reached Finalize, so that a wait for it need not last for ever. A rank asks only once a
 * wait has stalled, and only whom it waits for, so a job that runs well pays nothing. The answer comes when the peer is
 * leaving, behind all its messages.
 */
public final class FinalizeProbe implements Departures {
    /** A peer may be leaving over a death or a revocation, of which the news has yet to come by another way. */
    private static final Duration BAD_NEWS_TIME = Duration.ofSeconds(1);

    private static final class Inquiry {
        boolean open;
        boolean answered;
        boolean wasIdle;
        long askedAtFrame;
    }

    private final Messenger messenger;
    private final int ownPeer;

    private final Map<Integer, Inquiry> inquiries = new HashMap<>();
    private final List<Peer> askers = new ArrayList<>();
    private final Set<Runnable> lastSteps = new LinkedHashSet<>();

    // Kept for one check, which may ask about very many operations.
    private final Map<Supplier<IntStream>, Optional<Cause>> wildcards = new HashMap<>();
    private @Nullable Map<Composite, List<MessageTransfer>> parts;

    private @Nullable Cause cause;
    private boolean leaving;
    private boolean dismissed;
    private boolean supposingAllLeft;
    private int culprit = UNKNOWN;

    FinalizeProbe(Messenger messenger, int ownPeer) {
        this.messenger = messenger;
        this.ownPeer = ownPeer;
    }

    @Override
    public int blame(Condition condition) {
        cause = null;
        return condition.isHopeless(this) ? culprit : UNKNOWN;
    }

    /** {@return whether the condition would be hopeless if no rank made another call} It asks nobody. */
    boolean needsPeer(Condition condition) {
        supposingAllLeft = true;
        try {
            return condition.isHopeless(this);
        } finally {
            supposingAllLeft = false;
            endCheck();
        }
    }

    @Override
    public boolean supposesAllLeft() {
        return supposingAllLeft;
    }

    @Override
    public Cause cause() {
        return Objects.requireNonNull(cause);
    }

    /** Of several reasons it keeps the one that another thread could most easily remove. {@return true} */
    private boolean found(int peer, Cause reason) {
        if (cause == null || reason.compareTo(cause) > 0) {
            cause = reason;
            culprit = peer;
        }
        return true;
    }

    @Override
    public boolean sendsNoMore(int peer) {
        if (supposingAllLeft) {
            return true;
        }
        if (isHeldBack(peer)) {
            return found(peer, Cause.PEER_HELD_BACK);
        }
        return peer == ownPeer ? found(peer, Cause.OWN_MESSAGE) : isLeaving(peer) && found(peer, Cause.PEER_FINALIZED);
    }

    @Override
    public boolean noneSendsMore(Supplier<IntStream> peers) {
        if (supposingAllLeft) {
            return true;
        }
        Cause reason = wildcards.computeIfAbsent(peers, this::judgeWildcard).orElse(null);
        return reason != null && found(reason == Cause.OWN_MESSAGE ? ownPeer : Messenger.ANY, reason);
    }

    @Override
    public boolean keepsLock(int peer) {
        return found(peer, Cause.LOCK_HOLDER_FINALIZED);
    }

    @Override
    public boolean needsOwnCall() {
        return !supposingAllLeft && found(ownPeer, Cause.OWN_CALL);
    }

    @Override
    public boolean receivesNoMore(int peer, long frame) {
        if (supposingAllLeft) {
            return true;
        }
        if (!isLeaving(peer)) {
            return peer == ownPeer && found(peer, Cause.OWN_MESSAGE);
        }
        // A receive whose request was freed can still match, so only an answer from after the announcement counts.
        Inquiry inquiry = inquiry(peer);
        if (inquiry.askedAtFrame < frame || !inquiry.wasIdle) {
            ask(peer, inquiry);
        }
        return !inquiry.open && found(peer, Cause.PEER_FINALIZED);
    }

    @Override
    public boolean hasHopelessPart(Composite whole) {
        if (parts == null) {
            parts = new HashMap<>();
            for (MessageTransfer transfer : namedTransfers()) {
                for (Composite above = transfer.parent(); above != null; above = above.parent()) {
                    parts.computeIfAbsent(above, _ -> new ArrayList<>()).add(transfer);
                }
            }
        }
        return parts.getOrDefault(whole, List.of()).stream().anyMatch(part -> part.isHopeless(this));
    }

    private List<MessageTransfer> namedTransfers() {
        List<MessageTransfer> all = new ArrayList<>();
        var _ = messenger.hasTransfer(transfer -> !all.add(transfer));
        return all;
    }

    /** Drops what was worked out for one check of the stalled waits. */
    void endCheck() {
        wildcards.clear();
        parts = null;
    }

    /** Has the step run when this rank begins to leave, unless it is {@link #withdraw withdrawn}. It must not wait. */
    public void beforeLeaving(Runnable step) {
        lastSteps.add(step);
    }

    public void withdraw(Runnable step) {
        lastSteps.remove(step);
    }

    /** From now on, tells those who ask that this rank is leaving. */
    public void announce() {
        lastSteps.forEach(Runnable::run);
        lastSteps.clear();
        leaving = true;
        askers.forEach(this::answer);
        askers.clear();
    }

    /** Forgets a rank of another job that has gone. */
    public void forget(int peer) {
        inquiries.remove(peer);
        askers.removeIf(asker -> asker.index == peer);
    }

    /** Every rank has reached Finalize, and tools may have more to say. So from now on, no peer counts as leaving. */
    public void dismiss() {
        dismissed = true;
    }

    /** Takes back the {@link #announce announcement}, after a {@link #dismiss}. */
    public void stay() {
        leaving = false;
        inquiries.clear();
    }

    /** Asks peers again whether they are leaving, once all of them are known to {@link #stay}. */
    public void resume() {
        inquiries.clear();
        dismissed = false;
    }

    /** One peer that stays is enough, so it asks few at first, and makes no link while a linked peer has yet to answer. */
    private Optional<Cause> judgeWildcard(Supplier<IntStream> peers) {
        int[] others = peers.get()
                .filter(peer -> peer != ownPeer && !messenger.failures().isDead(peer))
                .toArray();
        int[] silent = IntStream.of(others)
                .filter(peer -> !hasAnswered(peer) && !isHeldBack(peer))
                .toArray();
        if (silent.length > 0) {
            int[] linked = IntStream.of(silent).filter(messenger::hasMet).toArray();
            IntStream.of(linked.length > 0 ? linked : silent)
                    .filter(this::mayAsk)
                    .limit(1L + others.length - silent.length)
                    .forEach(peer -> ask(peer, inquiry(peer)));
            return Optional.empty();
        }
        if (IntStream.of(others).anyMatch(this::isHeldBack)) {
            return Optional.of(Cause.PEER_HELD_BACK);
        }
        if (peers.get().noneMatch(peer -> peer == ownPeer)) {
            return Optional.of(Cause.PEER_FINALIZED);
        }
        return Optional.of(others.length == 0 ? Cause.OWN_MESSAGE : Cause.OTHERS_FINALIZED);
    }

    private boolean isHeldBack(int peer) {
        return peer >= 0 && messenger.hasMet(peer) && messenger.unexpected.admission.holdsBack(messenger.peer(peer));
    }

    private boolean hasAnswered(int peer) {
        Inquiry inquiry = inquiries.get(peer);
        return !dismissed && inquiry != null && inquiry.answered;
    }

    private boolean mayAsk(int peer) {
        return !dismissed && peer >= 0 && peer != ownPeer && messenger.mayReach(peer);
    }

    private boolean isLeaving(int peer) {
        if (!mayAsk(peer)) {
            return false;
        }
        Inquiry inquiry = inquiry(peer);
        if (!inquiry.answered) {
            ask(peer, inquiry);
        }
        return inquiry.answered;
    }

    private Inquiry inquiry(int peer) {
        return inquiries.computeIfAbsent(peer, _ -> new Inquiry());
    }

    private void ask(int peer, Inquiry inquiry) {
        if (!inquiry.open) {
            inquiry.open = true;
            inquiry.askedAtFrame = messenger.framesSent;
            messenger.peer(peer).submitControl(to -> to.trySendControl(Frame.ASK, MessageTransfer.NO_ID));
        }
    }

    private void answer(Peer asker) {
        asker.queueHeader(to -> to.trySendControl(Frame.LEAVING, isIdle() ? 0 : 1));
    }

    /**
     * {@return whether nothing here can still take a message that has already arrived} That leaves sends and unmatched
     * receives on which no further step depends, and the wildcards with which windows and files listen for requests.
     */
    private boolean isIdle() {
        long idle = namedTransfers().stream()
                .filter(transfer -> transfer instanceof Receive receive
                        ? receive.isUnmatched() && (receive.parent() == null || receive.entry.source == Messenger.ANY)
                        : transfer.parent() == null)
                .count();
        return idle == messenger.pendingTransfers && !messenger.progress.hasRoundsToResume();
    }

    void onAsk(Peer asker) {
        if (leaving) {
            answer(asker);
        } else {
            askers.add(asker);
        }
    }

    void onLeaving(int peer, int busy) {
        if (messenger.failures().isWatching()) {
            messenger.failures().after(BAD_NEWS_TIME, () -> noteLeaving(peer, busy));
        } else {
            noteLeaving(peer, busy);
        }
    }

    private void noteLeaving(int peer, int busy) {
        Inquiry inquiry = inquiry(peer);
        inquiry.open = false;
        inquiry.answered = true;
        inquiry.wasIdle = busy == 0;
    }
}
