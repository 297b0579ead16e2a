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
final class Chair {
    /** How long a disagreement waits for the other ranks, so as to say which side each is on. */
    private static final Duration GATHERING = Duration.ofMillis(300);

    private final Mailbox mailbox;
    private final Findings findings;
    private final Map<Occasion, Roll> open = new HashMap<>();
    private @Nullable Roll disputed;
    private long disputedNanos;

    Chair(Mailbox mailbox, Findings findings) {
        this.mailbox = mailbox;
        this.findings = findings;
    }

    synchronized void read(Note.Arrived note, int rank) {
        Roll roll = open.computeIfAbsent(note.occasion(), Roll::new);
        roll.add(rank, note.terms());
        if (roll.disagreement != null && disputed == null) {
            disputed = roll;
            disputedNanos = System.nanoTime();
        }
        if (roll.terms.size() < note.terms().members()) {
            return;
        }
        open.remove(note.occasion());
        if (roll.disagreement == null) {
            roll.terms.keySet().forEach(member -> mailbox.post(member, new Note.Agreed(note.occasion())));
        } else {
            findings.fail(Objects.requireNonNull(disputed).finding());
        }
    }

    synchronized void reportOverdue(long nowNanos) {
        if (disputed != null && nowNanos - disputedNanos > GATHERING.toNanos()) {
            findings.fail(disputed.finding());
        }
    }

    /** The ranks that have come to one occasion. */
    private static final class Roll {
        final Occasion occasion;
        final SortedMap<Integer, Terms> terms = new TreeMap<>();

        @Nullable
        Disagreement disagreement;

        /** One rank of each shape, and all that have none. It spares comparing every pair of an ordinary call. */
        private final List<Integer> samples = new ArrayList<>();

        private final Set<List<Object>> shapes = new HashSet<>();

        Roll(Occasion occasion) {
            this.occasion = occasion;
        }

        void add(int rank, Terms arrival) {
            List<Object> shape = arrival.shape();
            for (int earlier : shape != null ? samples : terms.keySet()) {
                if (disagreement == null) {
                    disagreement =
                            Disagreement.between(rank, arrival, earlier, Objects.requireNonNull(terms.get(earlier)));
                }
            }
            if (shape == null || shapes.add(shape)) {
                samples.add(rank);
            }
            terms.put(rank, arrival);
        }

        String finding() {
            Disagreement found = Objects.requireNonNull(disagreement);
            SortedMap<Integer, String> calls = new TreeMap<>();
            terms.forEach((rank, own) -> calls.put(rank, " in " + own.describe()));
            return "ranks disagree on " + found.subject() + " in collective call " + (occasion.number() + 1) + " on "
                    + terms.firstEntry().getValue().scopeName() + "." + Words.byRanks(calls) + "\n" + found.advice();
        }
    }
}
