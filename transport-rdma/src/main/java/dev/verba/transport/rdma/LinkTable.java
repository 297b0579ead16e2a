package dev.verba.transport.rdma;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LinkFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's links by queue-pair number, which is how a completion names its link, and their unreported failures. */
final class LinkTable {
    private record Failure(int peer, LinkFailure failure) {}

    /** Open addressing, at most half full. Threads that make links replace it, so polling takes no lock. */
    @SuppressWarnings("VolatileArrayField") // An array is never changed once it is here.
    private volatile @Nullable RdmaLink[] slots = new RdmaLink[1];

    private final List<RdmaLink> links = new ArrayList<>();

    /** Used only by the thread that holds the engine. */
    private final ArrayDeque<Failure> unreported = new ArrayDeque<>();

    synchronized void add(RdmaLink link) {
        links.add(link);
        rebuild();
    }

    synchronized void remove(RdmaLink link) {
        links.remove(link);
        rebuild();
    }

    private void rebuild() {
        @Nullable RdmaLink[] grown = new RdmaLink[Math.max(1, 4 * Integer.highestOneBit(links.size()))];
        for (RdmaLink each : links) {
            grown[slotOf(each.connection().number(), grown)] = each;
        }
        slots = grown;
    }

    @Nullable
    RdmaLink find(int queuePairNumber) {
        @Nullable RdmaLink[] table = slots;
        return table[slotOf(queuePairNumber, table)];
    }

    private static int slotOf(int queuePairNumber, @Nullable RdmaLink[] table) {
        for (int slot = (queuePairNumber * 0x9e3779b9) >>> 12; ; slot++) {
            RdmaLink link = table[slot & (table.length - 1)];
            if (link == null || link.connection().number() == queuePairNumber) {
                return slot & (table.length - 1);
            }
        }
    }

    void failAll(String cause) {
        for (RdmaLink link : slots) {
            if (link != null) {
                link.fail(false, cause);
            }
        }
    }

    void noteFailure(int peer, LinkFailure failure) {
        unreported.add(new Failure(peer, failure));
    }

    /** {@return how many failures it reported} */
    int reportFailures(FrameSink sink) {
        int count = 0;
        for (; !unreported.isEmpty(); count++) {
            Failure next = unreported.remove();
            sink.onLinkFailure(next.peer(), next.failure());
        }
        return count;
    }
}
