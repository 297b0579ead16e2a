package dev.verba.tools.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compares the collective calls of the scopes that this rank leads, and lets each go ahead once all ranks agree. */
final class CollectiveMatcher {
    /** How long a disagreement waits for the other ranks, so as to say which side each is on. */
    private static final Duration GATHERING = Duration.ofMillis(300);

    private final NoteChannel channel;
    private final Findings findings;
    private final Map<CollectiveId, Arrivals> open = new HashMap<>();
    private @Nullable Arrivals disputed;
    private long disputedNanos;

    CollectiveMatcher(NoteChannel channel, Findings findings) {
        this.channel = channel;
        this.findings = findings;
    }

    synchronized void read(Note.Arrived note, int rank) {
        Arrivals arrivals = open.computeIfAbsent(note.collectiveId(), Arrivals::new);
        arrivals.add(rank, note.arguments());
        if (arrivals.mismatch != null && disputed == null) {
            disputed = arrivals;
            disputedNanos = System.nanoTime();
        }
        if (arrivals.arguments.size() < note.arguments().members()) {
            return;
        }
        open.remove(note.collectiveId());
        if (arrivals.mismatch == null) {
            arrivals.arguments.keySet().forEach(member -> channel.post(member, new Note.Agreed(note.collectiveId())));
        } else {
            findings.fail(Objects.requireNonNull(disputed).finding());
        }
    }

    synchronized void reportOverdue(long nowNanos) {
        if (disputed != null && nowNanos - disputedNanos > GATHERING.toNanos()) {
            findings.fail(disputed.finding());
        }
    }

    /** The ranks that have made one collective call. */
    private static final class Arrivals {
        final CollectiveId collectiveId;
        final SortedMap<Integer, CollectiveArguments> arguments = new TreeMap<>();

        @Nullable
        CollectiveMismatch mismatch;

        /** One rank of each shape, and all that have none. It spares comparing every pair of an ordinary call. */
        private final List<Integer> samples = new ArrayList<>();

        private final Set<List<Object>> shapes = new HashSet<>();

        Arrivals(CollectiveId collectiveId) {
            this.collectiveId = collectiveId;
        }

        void add(int rank, CollectiveArguments arrival) {
            List<Object> shape = arrival.shape();
            for (int earlier : shape != null ? samples : arguments.keySet()) {
                if (mismatch == null) {
                    mismatch = CollectiveMismatch.between(
                            rank, arrival, earlier, Objects.requireNonNull(arguments.get(earlier)));
                }
            }
            if (shape == null || shapes.add(shape)) {
                samples.add(rank);
            }
            arguments.put(rank, arrival);
        }

        String finding() {
            CollectiveMismatch found = Objects.requireNonNull(mismatch);
            SortedMap<Integer, String> calls = new TreeMap<>();
            arguments.forEach((rank, own) -> calls.put(rank, " in " + own.describe()));
            return "ranks disagree on " + found.subject() + " in collective call " + (collectiveId.number() + 1)
                    + " on " + arguments.firstEntry().getValue().scopeName() + "." + ReportText.byRanks(calls) + "\n"
                    + found.advice();
        }
    }
}
