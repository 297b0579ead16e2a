package dev.verba.engine.p2p;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What waits for room on a link, in order. Any entry can be withdrawn in constant time, on average. */
final class OutgoingQueue {
    private final ArrayDeque<Outgoing> entries = new ArrayDeque<>(0);

    /** Those that are still among the entries. Null while there is none. */
    private @Nullable Set<Outgoing> withdrawn;

    boolean isEmpty() {
        return entries.isEmpty();
    }

    void add(Outgoing work) {
        entries.addLast(work);
    }

    /** The same object may not be added again. */
    void withdraw(Outgoing work) {
        if (withdrawn == null) {
            withdrawn = Collections.newSetFromMap(new IdentityHashMap<>());
        }
        withdrawn.add(work);
        if (2 * withdrawn.size() > entries.size()) {
            entries.removeIf(withdrawn::contains);
            withdrawn = null;
        }
    }

    /** Advances the entries until one has to wait. */
    void drain(Peer peer) {
        for (Outgoing work = entries.pollFirst(); work != null; work = entries.pollFirst()) {
            if (withdrawn != null && withdrawn.remove(work)) {
                withdrawn = withdrawn.isEmpty() ? null : withdrawn;
            } else if (!work.advance(peer)) {
                entries.addFirst(work);
                return;
            }
        }
    }

    void addTransfersTo(Set<MessageTransfer> found) {
        for (Outgoing work : entries) {
            MessageTransfer transfer = work.transfer();
            if (transfer != null && (withdrawn == null || !withdrawn.contains(work))) {
                found.add(transfer);
            }
        }
    }

    void clear() {
        entries.clear();
        withdrawn = null;
    }
}
