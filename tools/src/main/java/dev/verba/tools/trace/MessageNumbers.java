package dev.verba.tools.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.LongConsumer;
import mpi.MPI;
import org.jspecify.annotations.Nullable;

/**
 * Numbers one rank's sends, or its receives, so that the two ends of a message get the same number with nothing added to
 * the message. MPI gives the n-th send with some envelope to the n-th receive, in the order of posting, that gets such a
 * message. What a wildcard got, and whether anything was cancelled, shows only when it ends; so an entry gets its number
 * once it has ended, and all earlier ones that could have the same envelope have too. One thread at a time.
 */
final class MessageNumbers {
    /** Messages with envelopes beyond so many get no number. */
    static final int MAX_ENVELOPES = 1 << 17;

    /** So many may wait for a request that the program never completes. After that none gets a number. */
    static final int MAX_HELD = 1 << 17;

    /** A send or a receive that has been posted. */
    static final class Entry {
        final TracedEnvelope pattern;
        private final long order;
        private final List<Ended> held = new ArrayList<>(0);

        private Entry(TracedEnvelope pattern, long order) {
            this.pattern = pattern;
            this.order = order;
        }
    }

    private record Ended(long order, TracedEnvelope envelope, LongConsumer taker) {}

    private final Map<TracedEnvelope, SequencedSet<Entry>> open = new HashMap<>();
    private final Map<TracedEnvelope, long[]> counts = new HashMap<>();
    private long posted;
    private int held;
    private boolean overflowed;
    private boolean incomplete;

    Entry post(TracedEnvelope pattern) {
        Entry entry = new Entry(pattern, posted++);
        open.computeIfAbsent(pattern, _ -> new LinkedHashSet<>()).add(entry);
        return entry;
    }

    /**
     * Ends an entry, unless it has ended already.
     *
     * @param envelope of its message, or null if it had none
     * @param taker is given the message's number, now or later
     */
    void end(Entry entry, @Nullable TracedEnvelope envelope, LongConsumer taker) {
        SequencedSet<Entry> alike = open.get(entry.pattern);
        if (alike == null || !alike.remove(entry)) {
            return;
        }
        if (alike.isEmpty()) {
            open.remove(entry.pattern);
        }
        held -= entry.held.size();
        if (envelope != null) {
            settle(new Ended(entry.order, envelope, taker));
        }
        entry.held.sort(Comparator.comparingLong(Ended::order));
        entry.held.forEach(this::settle);
        entry.held.clear();
    }

    private void settle(Ended ended) {
        Entry earliest = earliestOpen(ended.envelope);
        if (overflowed) {
            return;
        }
        if (earliest != null && earliest.order < ended.order) {
            earliest.held.add(ended);
            overflowed = ++held >= MAX_HELD;
        } else if (counts.size() < MAX_ENVELOPES || counts.containsKey(ended.envelope)) {
            ended.taker.accept(counts.computeIfAbsent(ended.envelope, _ -> new long[1])[0]++);
        } else {
            incomplete = true;
        }
    }

    private @Nullable Entry earliestOpen(TracedEnvelope envelope) {
        Entry earliest = null;
        for (int wild = 0; wild < 4 && !open.isEmpty(); wild++) {
            SequencedSet<Entry> alike = open.get(envelope.with(
                    (wild & 1) == 0 ? envelope.peer() : MPI.ANY_SOURCE,
                    (wild & 2) == 0 ? envelope.tag() : MPI.ANY_TAG));
            if (alike != null && (earliest == null || alike.getFirst().order < earliest.order)) {
                earliest = alike.getFirst();
            }
        }
        return earliest;
    }

    /** {@return whether a limit has kept some message from its number} */
    boolean isIncomplete() {
        return incomplete || overflowed;
    }
}
