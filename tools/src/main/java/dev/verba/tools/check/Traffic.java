package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's messages. A note goes ahead of each, and the two meet by their label when a receive matches; then their
 * signatures are compared. A short send is held until it is received, so that buffering hides no deadlock.
 */
final class Traffic {
    private record Hold(BooleanSupplier release, long sinceNanos) {}

    private final Ledger ledger;
    private final Mailbox mailbox;
    private final Findings findings;
    private final int rank;
    private final Patience patience = new Patience();

    /** By {@link #key}, the notes of messages that no receive has matched. */
    private final Map<Long, Note.Sent> unmatched = new LinkedHashMap<>();

    /** By {@link #key}, the receives that matched before their note was read. */
    private final Map<Long, Passage> unexplained = new HashMap<>();

    private final Set<Passage> receiving = new HashSet<>();
    private final Map<Passage, Hold> held = new LinkedHashMap<>();
    private final Map<Integer, Long> notesSent = new HashMap<>();
    private final Map<Integer, Long> notesRead = new HashMap<>();
    private int lastLabel;

    Traffic(Ledger ledger, Mailbox mailbox, Findings findings, int rank) {
        this.ledger = ledger;
        this.mailbox = mailbox;
        this.findings = findings;
        this.rank = rank;
    }

    /** {@return what a message is known by at its destination} */
    static long key(int source, int label) {
        return (long) source << Integer.SIZE | label;
    }

    /** Comes before each start. */
    void begin(Passage passage) {
        synchronized (ledger) {
            ledger.changed();
            Passage.Outgoing out = passage.outgoing;
            if (out != null) {
                lastLabel = lastLabel % Integer.MAX_VALUE + 1;
                passage.label = lastLabel;
                passage.hasLeft = false;
                passage.isHeld = false;
                passage.needsReceipt = !out.buffered();
                Envelope envelope = new Envelope(passage.channel, rank, out.tag());
                tell(passage, new Note.Sent(lastLabel, envelope, passage.scope.name, out.items(), "" + passage.site));
            }
            passage.needsMessage = passage.incoming != null && passage.incoming.pattern() != null;
            if (passage.needsMessage && !passage.probes) {
                receiving.add(passage);
            }
        }
    }

    /** The call has returned or thrown, or the request has completed. */
    void end(Passage passage) {
        synchronized (ledger) {
            ledger.changed();
            if (passage.outgoing != null && !passage.hasLeft) {
                passage.hasLeft = true;
                tell(passage, new Note.Withdrawn(passage.label));
            }
            held.remove(passage);
            receiving.remove(passage);
        }
    }

    /** The program has cancelled it, so it may complete with no help. */
    void excuse(Passage passage) {
        synchronized (ledger) {
            ledger.changed();
            passage.needsReceipt = false;
            passage.needsMessage = false;
        }
    }

    /** Its request has been freed. Nobody will wait for the send, so its data is taken now, as it would have been. */
    void letGo(Passage passage) {
        Hold hold;
        synchronized (ledger) {
            passage.needsReceipt = false;
            hold = held.remove(passage);
        }
        if (hold != null) {
            var _ = hold.release.getAsBoolean();
        }
    }

    /** A start that {@link #begin} has missed has no note, so its message carries no label. */
    int leaves(Passage passage) {
        synchronized (ledger) {
            int label = passage.hasLeft ? 0 : passage.label;
            passage.needsReceipt &= label != 0;
            passage.hasLeft = true;
            return label;
        }
    }

    boolean holds(Passage passage, BooleanSupplier release) {
        synchronized (ledger) {
            ledger.changed();
            passage.needsReceipt &= !patience.isSpent();
            passage.isHeld = passage.needsReceipt;
            if (passage.isHeld) {
                held.putIfAbsent(passage, new Hold(release, System.nanoTime()));
            }
            return passage.isHeld;
        }
    }

    void matched(Passage receive, int source, int label) {
        synchronized (ledger) {
            ledger.changed();
            receiving.remove(receive);
            receive.needsMessage = false;
            if (label != 0 && source >= 0) {
                Note.Sent note = unmatched.remove(key(source, label));
                if (note == null) {
                    unexplained.put(key(source, label), receive);
                } else {
                    compare(note, receive);
                }
            }
        }
    }

    /** A request that both sends and receives cannot be cancelled. */
    void withdrawn(Passage passage) {
        synchronized (ledger) {
            passage.hasLeft = false;
            end(passage);
        }
    }

    void read(Note.Sent note, int source) {
        synchronized (ledger) {
            countRead(source);
            Passage receive = unexplained.remove(key(source, note.label()));
            if (receive == null) {
                unmatched.put(key(source, note.label()), note);
            } else {
                compare(note, receive);
            }
        }
    }

    void read(Note.Withdrawn note, int source) {
        synchronized (ledger) {
            countRead(source);
            unmatched.remove(key(source, note.label()));
        }
    }

    /** Returns once every message that has been matched so far has been checked. */
    void settle() {
        List<Long> keys;
        synchronized (ledger) {
            if (unexplained.isEmpty()) {
                return;
            }
            keys = new ArrayList<>(unexplained.keySet());
        }
        mailbox.exchangeUntil(() -> {
            synchronized (ledger) {
                return keys.stream().noneMatch(unexplained::containsKey);
            }
        });
    }

    void releaseOverdue(long nowNanos) {
        List<Hold> overdue = new ArrayList<>();
        synchronized (ledger) {
            while (!held.isEmpty() && patience.isOver(held.values().iterator().next().sinceNanos, nowNanos)) {
                Passage oldest = held.keySet().iterator().next();
                ledger.changed();
                oldest.needsReceipt = false;
                overdue.add(held.remove(oldest));
            }
        }
        boolean anyWaited = false;
        for (Hold hold : overdue) {
            anyWaited |= hold.release.getAsBoolean();
        }
        if (anyWaited) {
            synchronized (ledger) {
                patience.ranOut();
            }
        }
    }

    /** {@return a copy of the state} */
    TrafficState state() {
        synchronized (ledger) {
            Set<Envelope> wanted = new HashSet<>();
            receiving.forEach(receive -> wanted.add(Objects.requireNonNull(
                    Objects.requireNonNull(receive.incoming).pattern())));
            return new TrafficState(
                    rank, new LinkedHashMap<>(unmatched), wanted, Map.copyOf(notesSent), Map.copyOf(notesRead));
        }
    }

    long notesReadFrom(int source) {
        synchronized (ledger) {
            return notesRead.getOrDefault(source, 0L);
        }
    }

    private void tell(Passage send, Note note) {
        int dest = send.scope.peers.get(Objects.requireNonNull(send.outgoing).dest());
        notesSent.merge(dest, 1L, Long::sum);
        mailbox.post(dest, note);
    }

    private void countRead(int source) {
        ledger.changed();
        notesRead.merge(source, 1L, Long::sum);
    }

    private void compare(Note.Sent note, Passage receive) {
        Passage.@Nullable Incoming room = receive.incoming;
        if (room != null && !note.items().suit(room.type())) {
            findings.fail("the type signatures of a send and its receive differ, with "
                    + Words.tag(note.envelope().tag()) + " on " + receive.scope.name + ".\n  rank "
                    + note.envelope().source() + " sends " + note.items().text() + " in " + note.call()
                    + "\n  rank " + rank + " receives them as " + room.type().describe(room.count()) + " in "
                    + receive.site + "\nUse the same predefined types, in the same order, at both ends.");
        }
    }
}
