package dev.verba.engine.p2p;

import dev.verba.engine.progress.Failure;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LifeSigns;
import dev.verba.engine.transport.LinkFailure;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The peers that have died and the contexts that have been <i>cut</i>, so that nothing more is sent or received in them. It
 * ends the transfers that either concerns, and refuses later ones. Until it {@link #watch watches}, no poll comes here; and
 * until there is a death or a cut, no message does.
 */
public final class Casualties {
    /** What a peer sent before it died is taken in first. Shared memory needs so many idle polls to pass a torn frame. */
    private static final int IDLE_POLLS_TO_DRAIN = 65;

    private static final int MAX_POLLS_TO_DRAIN = 4096;

    /** So many cuts outlast their communicators, for the operations that do. */
    private static final int SPENT_CUTS = 1 << 12;

    private record Timer(long dueNanos, long serial, Runnable step) implements Comparable<Timer> {
        @Override
        public int compareTo(Timer other) {
            return dueNanos == other.dueNanos
                    ? Long.compare(serial, other.serial)
                    : Long.signum(dueNanos - other.dueNanos);
        }
    }

    private final Messenger messenger;
    private final Queue<Integer> reports = new ConcurrentLinkedQueue<>();
    private final Set<Integer> reported = ConcurrentHashMap.newKeySet();
    private final BitSet dead = new BitSet();
    private final List<Integer> deaths = new ArrayList<>();
    private final Map<Long, Failure> cuts = new HashMap<>();
    private final ArrayDeque<Long> spentCuts = new ArrayDeque<>();
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private @Nullable IntConsumer mourner;
    private @Nullable IntFunction<String> names;
    private @Nullable LifeSigns signs;
    private long timersSet;
    private long interruptions;
    private boolean watching;
    private boolean unswept;

    Casualties(Messenger messenger) {
        this.messenger = messenger;
    }

    /**
     * Names who hears of each death, once the peer's transfers have ended.
     *
     * @param peerNames gives words that can begin a sentence
     */
    public void serve(IntConsumer listener, IntFunction<String> peerNames) {
        mourner = listener;
        names = peerNames;
    }

    /** From now on every poll looks for reports, timers and notices. */
    public void watch() {
        watching = true;
        messenger.doChoresNext();
    }

    /** The same, and every poll looks at those too. */
    public void watch(@Nullable LifeSigns lifeSigns) {
        signs = lifeSigns;
        guardSink(); // A new class of sink at the first death would make the JIT discard the transports' code.
        watch();
    }

    /** {@return whether a peer could die without ending this rank, or a communicator has been used as if one could} */
    public boolean isWatching() {
        return watching;
    }

    /** Has the next poll declare the peer dead. Any thread may call it. */
    public void report(int peer) {
        if (reported.add(peer)) {
            reports.add(peer);
        }
    }

    /** Any thread may ask. */
    public boolean isReported(int peer) {
        return reported.contains(peer);
    }

    public boolean isDead(int peer) {
        return peer >= 0 && dead.get(peer);
    }

    /** {@return the dead peers, in the order in which this rank has learnt of them} It only grows. */
    public List<Integer> deaths() {
        return Collections.unmodifiableList(deaths);
    }

    public int deathCount() {
        return deaths.size();
    }

    /** {@return a number that is 0 until the first death or cut, and changes whenever one may have failed an operation} */
    public long interruptions() {
        return interruptions;
    }

    /** Has a poll do the step, outside any transport's, once that time has passed. */
    public void after(Duration delay, Runnable step) {
        watch();
        timers.add(new Timer(messenger.progress.nanoTime() + delay.toNanos(), timersSet++, step));
    }

    /** {@return whether there was anything to do} */
    boolean poll() {
        int found = signs == null ? LifeSigns.NOBODY : signs.nextDead();
        if (found != LifeSigns.NOBODY) {
            report(found);
        }
        boolean moved = false;
        for (Integer peer = reports.poll(); peer != null; peer = reports.poll()) {
            if (!isDead(peer)) {
                drain();
                var _ = runTimers(); // Its last notices are among them.
                declareDead(peer);
            }
            moved = true;
        }
        moved |= runTimers();
        if (unswept) {
            sweep();
            moved = true;
        }
        return moved;
    }

    private boolean runTimers() {
        boolean ran = false;
        for (; !timers.isEmpty() && messenger.progress.nanoTime() - timers.element().dueNanos >= 0; ran = true) {
            timers.remove().step.run();
        }
        return ran;
    }

    private void drain() {
        for (int polls = 0, idle = 0; polls < MAX_POLLS_TO_DRAIN && idle < IDLE_POLLS_TO_DRAIN; polls++) {
            idle = messenger.network.poll(messenger.sink) > 0 ? 0 : idle + 1;
        }
    }

    /** Shuts a peer out that is known to have stopped. No transport may be in its poll. */
    public void declareDead(int peer) {
        if (isDead(peer)) {
            return;
        }
        guardSink();
        reported.add(peer);
        dead.set(peer);
        deaths.add(peer);
        noteInterruption();
        // First, so that no card or socket touches a buffer that is given back.
        messenger.network.release(peer);
        // Its eager messages are whole, and can still be received.
        messenger
                .unexpected
                .takeAll(message -> message.peer == peer && !message.isEager())
                .forEach(messenger.unexpected::recycle);
        Peer gone = messenger.peer(peer);
        Set<MessageTransfer> lost = new LinkedHashSet<>();
        var _ = messenger.hasTransfer(transfer -> transfer.needs(peer) && !lost.add(transfer));
        gone.shutOut(lost);
        if (mourner != null) {
            mourner.accept(peer);
        }
    }

    private void guardSink() {
        if (!(messenger.sink instanceof LivingOnly)) {
            messenger.sink = new LivingOnly(messenger.sink);
        }
    }

    /** {@return the failure of what needed that peer} */
    public Failure deathOf(int peer) {
        return new Failure(
                Failure.Kind.PROC_FAILED,
                nameOf(peer) + " has died. To go on without it, revoke and shrink the communicator.",
                null);
    }

    public String nameOf(int peer) {
        return names == null ? "Rank " + peer : names.apply(peer);
    }

    /**
     * Cuts contexts for good. Their pending transfers fail in the next poll, except that one which has been matched runs to its
     * end, since its peer may be using the buffer.
     */
    public void cut(Failure why, long... contexts) {
        for (long context : contexts) {
            if (why.kind() == Failure.Kind.REVOKED || !cuts.containsKey(context)) {
                cuts.put(context, why);
                unswept = true;
            }
        }
        watch();
        noteInterruption();
    }

    private void sweep() {
        unswept = false;
        noteInterruption();
        messenger
                .unexpected
                .takeAll(message -> message.isEager() && cuts.containsKey(message.context))
                .forEach(messenger::drop);
        Set<MessageTransfer> pending = new LinkedHashSet<>();
        var _ = messenger.hasTransfer(transfer -> !pending.add(transfer));
        messenger.metPeers().forEach(peer -> messenger.peer(peer).headers.addTransfersTo(pending));
        for (MessageTransfer transfer : pending) {
            Failure reason = cuts.get(transfer.context);
            if (reason != null && !transfer.isMet()) {
                transfer.interrupt(reason);
            }
        }
    }

    /** Nothing more will be started in the context. */
    public void forget(long context) {
        if (cutOf(context) != null) {
            messenger.retire(context);
            spentCuts.addLast(context);
            if (spentCuts.size() > SPENT_CUTS) {
                cuts.remove(spentCuts.removeFirst());
            }
        }
    }

    /** {@return why the context has been cut, or null} */
    public @Nullable Failure cutOf(long context) {
        return cuts.isEmpty() ? null : cuts.get(context);
    }

    /** {@return why no further message will pass between this rank and that peer in that context, or null} */
    public @Nullable Failure obstacle(long context, int peer) {
        Failure cut = cutOf(context);
        return cut == null && isDead(peer) ? deathOf(peer) : cut;
    }

    void noteInterruption() {
        interruptions++;
        messenger.carefulUpTo = Integer.MAX_VALUE;
        messenger.progress.noteEvent();
    }

    /** Ends transfers whose peer has died. */
    void abandon(Collection<MessageTransfer> lost, Peer gone) {
        for (MessageTransfer transfer : lost) {
            if (!transfer.isMet()) {
                noteInterruption();
                transfer.abandon(deathOf(gone.index), gone);
            }
        }
    }

    /** Drops what still comes from the dead. */
    private final class LivingOnly implements FrameSink {
        private final FrameSink sink;

        LivingOnly(FrameSink sink) {
            this.sink = sink;
        }

        @Override
        public void onFrame(int peer, long address, int bytes) {
            if (!dead.get(peer)) {
                sink.onFrame(peer, address, bytes);
            }
        }

        @Override
        public void onLinkFailure(int peer, LinkFailure failure) {
            if (!dead.get(peer)) {
                sink.onLinkFailure(peer, failure);
            }
        }
    }
}
