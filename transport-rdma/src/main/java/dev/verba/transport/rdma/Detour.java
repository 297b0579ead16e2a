package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_WR_SEND;

import dev.verba.engine.memory.Slab;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.FrameSink;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sends a share of a link's long frames over its second rail. An empty send keeps each one's place on the first lane, and the
 * receiver holds back what comes behind that until the frame is there. The second rail's receive buffers are the link's own, so
 * the frame that is awaited always finds one.
 */
final class Detour {
    static final int MIN_BYTES = 8 << 10;

    private static final long PLACE_KEPT = -1;

    private final RdmaLink link;
    private final Lane first;
    private final Lane second;
    private final SendBuffers buffers;
    private final DirectAccess.Completion confirm = this::confirm;
    private final long firstWeight;
    private final long secondWeight;

    // What has arrived and not been delivered, as a buffer's number and its length.
    private final Arrivals onFirst = new Arrivals();
    private final Arrivals onSecond = new Arrivals();

    /** Above 0 while the second rail has had less than its share. */
    private long owed;

    /** Whether the transport will have it {@link #deliverNext}. */
    boolean listed;

    Detour(RdmaLink link, Lane first, long firstWeight, Lane second, long secondWeight) {
        this.link = link;
        this.first = first;
        this.second = second;
        this.firstWeight = firstWeight;
        this.secondWeight = secondWeight;
        buffers = Objects.requireNonNull(second.card().sendBuffers());
    }

    /** {@return the slab for the next long frame, or null if that is not to take the second rail} */
    @Nullable
    Slab claim() {
        return owed > 0 && second.queue().hasRoom() ? buffers.peek(first.queue().slabsHeld()) : null;
    }

    void commit(int bytes) {
        owed -= bytes * firstWeight;
        Slab slab = buffers.take();
        link.checkPosted(first.queue().keepPlace(slab, bytes, buffers));
        if (!link.hasFailed()) {
            link.checkPosted(
                    second.queue().transfer(IBV_WR_SEND, slab.address(), bytes, (int) slab.key(), 0, 0, confirm));
        }
    }

    /** A debt that the second rail has had no room to pay does not grow without end. */
    void noteSentOnFirst(int bytes) {
        owed = Math.min(owed, 8L * bytes * secondWeight) + bytes * secondWeight;
    }

    private void confirm() {
        first.queue().confirmDetour();
        link.directAccess().postPieces();
    }

    /** {@return whether a frame that has come on that lane has to wait for its turn} */
    boolean holdsBack(Lane lane, int bytes) {
        return lane == second || bytes == 0 || !onFirst.isEmpty();
    }

    void hold(Lane lane, int buffer, int bytes) {
        (lane == second ? onSecond : onFirst).add(bytes == 0 ? PLACE_KEPT : (long) buffer << Integer.SIZE | bytes);
        if (bytes == 0) {
            lane.repost(buffer);
        }
    }

    boolean hasNext() {
        return !onFirst.isEmpty() && (onFirst.peek() != PLACE_KEPT || !onSecond.isEmpty());
    }

    void deliverNext(FrameSink sink) {
        long arrival = onFirst.remove();
        Lane lane = arrival == PLACE_KEPT ? second : first;
        arrival = lane == second ? onSecond.remove() : arrival;
        link.deliver(lane, (int) (arrival >>> Integer.SIZE), (int) arrival, sink);
    }

    /** Gives back the first lane's buffers, which other links may share. */
    void dropWaiting() {
        while (!onFirst.isEmpty()) {
            long arrival = onFirst.remove();
            if (arrival != PLACE_KEPT) {
                first.repost((int) (arrival >>> Integer.SIZE));
            }
        }
    }

    /** A queue of longs that allocates only to grow. */
    private static final class Arrivals {
        private long[] ring = new long[64];
        private int head;
        private int size;

        boolean isEmpty() {
            return size == 0;
        }

        long peek() {
            return ring[head];
        }

        void add(long arrival) {
            if (size == ring.length) {
                long[] grown = new long[2 * size];
                for (int i = 0; i < size; i++) {
                    grown[i] = ring[(head + i) % size];
                }
                ring = grown;
                head = 0;
            }
            ring[(head + size++) % ring.length] = arrival;
        }

        long remove() {
            long arrival = ring[head];
            head = (head + 1) % ring.length;
            size--;
            return arrival;
        }
    }
}
