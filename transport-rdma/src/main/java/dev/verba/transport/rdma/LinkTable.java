package dev.verba.transport.rdma;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LinkFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A card's lanes by queue-pair number, which is how a completion names its lane, and its links' unreported failures. */
final class LinkTable {
    private record Failure(RdmaLink link, LinkFailure failure) {}

    /** Open addressing, at most half full. Threads that make links replace it, so polling takes no lock. */
    @SuppressWarnings("VolatileArrayField") // An array is never changed once it is here.
    private volatile @Nullable Lane[] slots = new Lane[1];

    private final List<Lane> lanes = new ArrayList<>();

    /** Used only by the thread that holds the engine. */
    private final ArrayDeque<Failure> unreported = new ArrayDeque<>();

    synchronized void add(Lane lane) {
        lanes.add(lane);
        rebuild();
    }

    synchronized void remove(Lane lane) {
        lanes.remove(lane);
        rebuild();
    }

    synchronized int count() {
        return lanes.size();
    }

    private void rebuild() {
        @Nullable Lane[] grown = new Lane[Math.max(1, 4 * Integer.highestOneBit(lanes.size()))];
        for (Lane each : lanes) {
            grown[slotOf(each.connection().number(), grown)] = each;
        }
        slots = grown;
    }

    @Nullable
    Lane find(int queuePairNumber) {
        @Nullable Lane[] table = slots;
        return table[slotOf(queuePairNumber, table)];
    }

    private static int slotOf(int queuePairNumber, @Nullable Lane[] table) {
        for (int slot = (queuePairNumber * 0x9e3779b9) >>> 12; ; slot++) {
            Lane lane = table[slot & (table.length - 1)];
            if (lane == null || lane.connection().number() == queuePairNumber) {
                return slot & (table.length - 1);
            }
        }
    }

    /** {@return the lanes, among holes} It is not to be changed. */
    @Nullable
    Lane[] slots() {
        return slots;
    }

    void failAll(String cause) {
        for (Lane lane : slots) {
            if (lane != null) {
                lane.link().fail(false, cause);
            }
        }
    }

    void probeStarved() {
        for (Lane lane : slots) {
            if (lane != null) {
                lane.link().credit().probeIfStarved();
            }
        }
    }

    void noteFailure(RdmaLink link, LinkFailure failure) {
        unreported.add(new Failure(link, failure));
    }

    void forgetFailure(RdmaLink link) {
        unreported.removeIf(failure -> failure.link() == link);
    }

    /** {@return how many failures it reported} */
    int reportFailures(FrameSink sink) {
        int count = 0;
        for (; !unreported.isEmpty(); count++) {
            Failure next = unreported.remove();
            sink.onLinkFailure(next.link().peer(), next.failure());
        }
        return count;
    }
}
