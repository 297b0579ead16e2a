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
final class MessageTracker {
    private record Hold(BooleanSupplier release, long sinceNanos) {}

    private final StateLock lock;
    private final NoteChannel channel;
    private final Findings findings;
    private final int rank;
    private final HoldTimeout timeout = new HoldTimeout();

    /** By {@link #key}, the notes of messages that no receive has matched. */
    private final Map<Long, Note.Sent> unmatched = new LinkedHashMap<>();

    /** By {@link #key}, the receives that matched before their note was read. */
    private final Map<Long, TrackedMessage> unexplained = new HashMap<>();

    private final Set<TrackedMessage> receiving = new HashSet<>();
    private final Map<TrackedMessage, Hold> held = new LinkedHashMap<>();
    private final Map<Integer, Long> notesSent = new HashMap<>();
    private final Map<Integer, Long> notesRead = new HashMap<>();
    private int lastLabel;

    MessageTracker(StateLock lock, NoteChannel channel, Findings findings, int rank) {
        this.lock = lock;
        this.channel = channel;
        this.findings = findings;
        this.rank = rank;
    }

    /** {@return what a message is known by at its destination} */
    static long key(int source, int label) {
        return (long) source << Integer.SIZE | label;
    }

    /** Comes before each start. */
    void begin(TrackedMessage message) {
        synchronized (lock) {
            lock.changed();
            TrackedMessage.Outgoing out = message.outgoing;
            if (out != null) {
                lastLabel = lastLabel % Integer.MAX_VALUE + 1;
                message.label = lastLabel;
                message.hasLeft = false;
                message.isHeld = false;
                message.needsReceipt = !out.buffered();
                CheckedEnvelope envelope = new CheckedEnvelope(message.channel, rank, out.tag());
                tell(message, new Note.Sent(lastLabel, envelope, message.scope.name, out.items(), "" + message.site));
            }
            message.needsMessage = message.incoming != null && message.incoming.pattern() != null;
            if (message.needsMessage && !message.probes) {
                receiving.add(message);
            }
        }
    }

    /** The call has returned or thrown, or the request has completed. */
    void end(TrackedMessage message) {
        synchronized (lock) {
            lock.changed();
            if (message.outgoing != null && !message.hasLeft) {
                message.hasLeft = true;
                tell(message, new Note.Withdrawn(message.label));
            }
            held.remove(message);
            receiving.remove(message);
        }
    }

    /** The program has cancelled it, so it may complete with no help. */
    void excuse(TrackedMessage message) {
        synchronized (lock) {
            lock.changed();
            message.needsReceipt = false;
            message.needsMessage = false;
        }
    }

    /** Its request has been freed. Nobody will wait for the send, so its data is taken now, as it would have been. */
    void letGo(TrackedMessage message) {
        Hold hold;
        synchronized (lock) {
            message.needsReceipt = false;
            hold = held.remove(message);
        }
        if (hold != null) {
            var _ = hold.release.getAsBoolean();
        }
    }

    /** A start that {@link #begin} has missed has no note, so its message carries no label. */
    int leaves(TrackedMessage message) {
        synchronized (lock) {
            int label = message.hasLeft ? 0 : message.label;
            message.needsReceipt &= label != 0;
            message.hasLeft = true;
            return label;
        }
    }

    boolean holds(TrackedMessage message, BooleanSupplier release) {
        synchronized (lock) {
            lock.changed();
            message.needsReceipt &= !timeout.isSpent();
            message.isHeld = message.needsReceipt;
            if (message.isHeld) {
                held.putIfAbsent(message, new Hold(release, System.nanoTime()));
            }
            return message.isHeld;
        }
    }

    void matched(TrackedMessage receive, int source, int label) {
        synchronized (lock) {
            lock.changed();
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
    void withdrawn(TrackedMessage message) {
        synchronized (lock) {
            message.hasLeft = false;
            end(message);
        }
    }

    void read(Note.Sent note, int source) {
        synchronized (lock) {
            countRead(source);
            TrackedMessage receive = unexplained.remove(key(source, note.label()));
            if (receive == null) {
                unmatched.put(key(source, note.label()), note);
            } else {
                compare(note, receive);
            }
        }
    }

    void read(Note.Withdrawn note, int source) {
        synchronized (lock) {
            countRead(source);
            unmatched.remove(key(source, note.label()));
        }
    }

    /** Returns once every message that has been matched so far has been checked. */
    void settle() {
        List<Long> keys;
        synchronized (lock) {
            if (unexplained.isEmpty()) {
                return;
            }
            keys = new ArrayList<>(unexplained.keySet());
        }
        channel.exchangeUntil(() -> {
            synchronized (lock) {
                return keys.stream().noneMatch(unexplained::containsKey);
            }
        });
    }

    /** Lets the held sends go at the next tick, and holds no more. */
    void stopHolding() {
        synchronized (lock) {
            timeout.giveUp();
        }
    }

    void releaseOverdue(long nowNanos) {
        List<Hold> overdue = new ArrayList<>();
        synchronized (lock) {
            while (!held.isEmpty() && timeout.isOver(held.values().iterator().next().sinceNanos, nowNanos)) {
                TrackedMessage oldest = held.keySet().iterator().next();
                lock.changed();
                oldest.needsReceipt = false;
                overdue.add(held.remove(oldest));
            }
        }
        boolean anyWaited = false;
        for (Hold hold : overdue) {
            anyWaited |= hold.release.getAsBoolean();
        }
        if (anyWaited) {
            synchronized (lock) {
                timeout.ranOut();
            }
        }
    }

    /** {@return a copy of the state} */
    MessageSnapshot state() {
        synchronized (lock) {
            Set<CheckedEnvelope> wanted = new HashSet<>();
            receiving.forEach(receive -> wanted.add(Objects.requireNonNull(
                    Objects.requireNonNull(receive.incoming).pattern())));
            return new MessageSnapshot(
                    rank, new LinkedHashMap<>(unmatched), wanted, Map.copyOf(notesSent), Map.copyOf(notesRead));
        }
    }

    long notesReadFrom(int source) {
        synchronized (lock) {
            return notesRead.getOrDefault(source, 0L);
        }
    }

    private void tell(TrackedMessage send, Note note) {
        int dest = send.scope.peers.get(Objects.requireNonNull(send.outgoing).dest());
        notesSent.merge(dest, 1L, Long::sum);
        channel.post(dest, note);
    }

    private void countRead(int source) {
        lock.changed();
        notesRead.merge(source, 1L, Long::sum);
    }

    private void compare(Note.Sent note, TrackedMessage receive) {
        TrackedMessage.@Nullable Incoming room = receive.incoming;
        if (room != null && !note.items().suit(room.type())) {
            findings.fail("the type signatures of a send and its receive differ, with "
                    + ReportText.tag(note.envelope().tag()) + " on " + receive.scope.name + ".\n  rank "
                    + note.envelope().source() + " sends " + note.items().text() + " in " + note.call()
                    + "\n  rank " + rank + " receives them as " + room.type().describe(room.count()) + " in "
                    + receive.site + "\nUse the same predefined types, in the same order, at both ends.");
        }
    }
}
