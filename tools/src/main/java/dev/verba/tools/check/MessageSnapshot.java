package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mpi.MPI;

/** One rank's {@link MessageTracker} at one moment, and what its sends and receives then need. */
final class MessageSnapshot {
    /** Each search goes through all the unmatched messages, and a finding shows only a few. */
    private static final int MAX_SEARCHES = 16;

    private static final int MAX_NEAR_MISSES = 8;

    /** By their keys, the messages that no pending receive matches. */
    final Map<Long, Note.Sent> unwanted = new LinkedHashMap<>();

    final Map<Integer, Long> notesSent;
    final Map<Integer, Long> notesRead;

    private final int rank;
    private final Set<CheckedEnvelope> onOffer = new HashSet<>();
    private int searches;

    MessageSnapshot(
            int rank,
            Map<Long, Note.Sent> unmatched,
            Set<CheckedEnvelope> wanted,
            Map<Integer, Long> notesSent,
            Map<Integer, Long> notesRead) {
        this.rank = rank;
        this.notesSent = notesSent;
        this.notesRead = notesRead;
        unmatched.forEach((key, note) -> {
            List<CheckedEnvelope> patterns = note.envelope().patterns();
            onOffer.addAll(patterns);
            if (patterns.stream().noneMatch(wanted::contains)) {
                unwanted.put(key, note);
            }
        });
    }

    /** {@return none if it may complete with no more help} The origin is added to each text. */
    List<Need> needsOf(TrackedMessage message, String origin) {
        List<Need> needs = new ArrayList<>();
        Scope scope = message.scope;
        String where = " on " + scope.name + origin;
        TrackedMessage.Outgoing out = message.outgoing;
        if (out != null && message.needsReceipt) {
            String text = scope.nameOf(out.dest()) + " to receive "
                    + out.items().text() + " with " + ReportText.tag(out.tag()) + where;
            List<Integer> dest = List.of(scope.peers.get(out.dest()));
            long key = MessageTracker.key(rank, message.label);
            needs.add(new Need(Need.Kind.RECEIPT, dest, 0, key, "", message.isHeld, text, List.of()));
        }
        TrackedMessage.Incoming in = message.incoming;
        CheckedEnvelope pattern = in == null || !message.needsMessage ? null : in.pattern();
        if (in != null && pattern != null && !onOffer.contains(pattern)) {
            boolean any = in.source() == MPI.ANY_SOURCE;
            String text = "a message from " + (any ? "any rank" : scope.nameOf(in.source())) + " with "
                    + ReportText.tag(pattern.tag()) + where;
            List<Integer> senders = any ? scope.peers : List.of(pattern.source());
            needs.add(new Need(Need.Kind.MESSAGE, senders, 0, 0, "", false, text, nearMisses(pattern)));
        }
        return needs;
    }

    private List<String> nearMisses(CheckedEnvelope pattern) {
        List<String> misses = new ArrayList<>();
        if (searches++ < MAX_SEARCHES) {
            for (Note.Sent note : unwanted.values()) {
                List<String> differences = differences(pattern, note.envelope());
                if (differences.size() == 1 && misses.size() < MAX_NEAR_MISSES) {
                    misses.add("only the " + differences.getFirst() + " differs in rank "
                            + note.envelope().source() + "'s message: " + describe(note));
                }
            }
        }
        return misses;
    }

    static String describe(Note.Sent note) {
        return note.items().text() + " with " + ReportText.tag(note.envelope().tag()) + " on " + note.scopeName()
                + ", from " + note.call();
    }

    private static List<String> differences(CheckedEnvelope pattern, CheckedEnvelope message) {
        List<String> differences = new ArrayList<>();
        if (pattern.scope() != message.scope()) {
            differences.add("communicator");
        }
        if (pattern.source() != message.source() && pattern.source() != MPI.ANY_SOURCE) {
            differences.add("source");
        }
        if (pattern.tag() != message.tag() && pattern.tag() != MPI.ANY_TAG) {
            differences.add("tag");
        }
        return differences;
    }
}
