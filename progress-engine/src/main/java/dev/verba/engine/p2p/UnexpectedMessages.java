package dev.verba.engine.p2p;

import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.diagnostics.EventKind;
import dev.verba.engine.diagnostics.EventSource;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.memory.SlabPool;
import dev.verba.engine.progress.Spares;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Messages that came before their receive, or before their communicator. Each is indexed under every pattern that this
 * rank has ever asked with, so any receive finds its oldest match by one look-up, and a program without wildcards pays
 * for none.
 */
final class UnexpectedMessages {
    /** So many freed communicators are remembered, at most, for the sake of messages that were still on their way. */
    private static final int RETIRED_CONTEXTS = 1 << 12;

    final Admission admission;
    private final MatchIndex<Arrival> index = new MatchIndex<>();
    private final Spares<Arrival> spares = new Spares<>();
    private final SlabPool payloads;
    private final Counter depth;
    private final Counter peakDepth;
    private final EventSource events;
    private int patternsInUse = 1 << MatchPattern.EXACT;
    private long nextSequence;

    /** The announcements by peer and id. Null until a sender cancels one. */
    private @Nullable MatchIndex<Arrival> bySend;

    private long @Nullable [] retired;

    /** The pool needs no limit of its own, because the senders' credits bound what it holds. */
    UnexpectedMessages(SlabPool payloads, long limitBytes, Diagnostics diagnostics) {
        this.admission = new Admission(limitBytes);
        this.payloads = payloads;
        this.depth = diagnostics.counter("unexpected_queue_depth");
        this.peakDepth = diagnostics.counter("unexpected_queue_peak");
        this.events = diagnostics.events(EventKind.UNEXPECTED_MESSAGE);
    }

    Arrival newArrival() {
        Arrival spare = spares.take();
        return spare != null ? spare : new Arrival();
    }

    void keepPayload(Arrival message, long from, int bytes) {
        if (bytes > 0) {
            Slab slab = Objects.requireNonNull(payloads.tryTake(bytes));
            NativeMemory.copy(from, slab.address(), bytes);
            message.payload = slab;
        }
    }

    void add(Arrival message) {
        message.sequence = nextSequence++;
        depth.increment();
        peakDepth.raiseTo(depth.value());
        if (events.isWatched()) {
            events.raise(message.peer, message.tag, message.bytes);
        }
        for (int rest = patternsInUse; rest != 0; rest &= rest - 1) {
            addUnder(Integer.numberOfTrailingZeros(rest), message);
        }
        if (!message.isEager()) {
            admission.kept();
            if (bySend != null) {
                addBySend(bySend, message);
            }
        }
    }

    private static void addBySend(MatchIndex<Arrival> sends, Arrival message) {
        sends.add(message.entryBySend(), 0, message.peer, message.sendId);
    }

    private void addUnder(int pattern, Arrival message) {
        index.add(
                message.entry(pattern),
                message.context,
                MatchPattern.source(pattern, message.source),
                MatchPattern.tag(pattern, message.tag));
    }

    @Nullable
    Arrival peek(long context, int source, int tag) {
        if (index.isEmpty()) {
            return null;
        }
        int pattern = MatchPattern.of(source, tag);
        if ((patternsInUse & 1 << pattern) == 0) {
            startUsing(pattern);
        }
        MatchIndex.Entry<Arrival> entry = index.first(context, source, tag);
        return entry == null ? null : entry.item;
    }

    @Nullable
    Arrival take(long context, int source, int tag) {
        Arrival message = peek(context, source, tag);
        if (message != null) {
            remove(message);
        }
        return message;
    }

    /** {@return whether the announced message was still here} */
    boolean withdraw(int peer, int sendId) {
        if (bySend == null) {
            bySend = new MatchIndex<>();
            for (Arrival message : inOrder()) {
                if (!message.isEager()) {
                    addBySend(bySend, message);
                }
            }
        }
        MatchIndex.Entry<Arrival> entry = bySend.first(0, peer, sendId);
        if (entry != null) {
            remove(entry.item);
            recycle(entry.item);
        }
        return entry != null;
    }

    List<Arrival> takeAll(Predicate<Arrival> chosen) {
        List<Arrival> taken = inOrder();
        taken.removeIf(chosen.negate());
        taken.forEach(this::remove);
        return taken;
    }

    /** Notes that nothing more will be received in a context, which is not the world's. */
    void retire(long context) {
        if (retired == null) {
            retired = new long[RETIRED_CONTEXTS];
        }
        retired[slotOf(context)] = context;
    }

    boolean isRetired(long context) {
        return retired != null && context != 0 && retired[slotOf(context)] == context;
    }

    private static int slotOf(long context) {
        return (int)
                ((context * MatchIndex.GOLDEN_RATIO) >>> (Long.SIZE - Integer.numberOfTrailingZeros(RETIRED_CONTEXTS)));
    }

    void recycle(Arrival message) {
        if (message.payload != null) {
            payloads.release(message.payload);
            message.payload = null;
        }
        spares.give(message);
    }

    private void remove(Arrival message) {
        depth.decrement();
        for (int rest = patternsInUse; rest != 0; rest &= rest - 1) {
            index.remove(message.entry(Integer.numberOfTrailingZeros(rest)));
        }
        if (!message.isEager()) {
            admission.released();
            if (bySend != null) {
                bySend.remove(message.entryBySend());
            }
        }
    }

    private void startUsing(int pattern) {
        inOrder().forEach(message -> addUnder(pattern, message));
        patternsInUse |= 1 << pattern;
    }

    private List<Arrival> inOrder() {
        List<Arrival> waiting = new ArrayList<>();
        index.forEach(entry -> {
            if (MatchPattern.of(entry.source, entry.tag) == MatchPattern.EXACT) {
                waiting.add(entry.item);
            }
        });
        waiting.sort(Comparator.comparingLong(message -> message.sequence));
        return waiting;
    }
}
