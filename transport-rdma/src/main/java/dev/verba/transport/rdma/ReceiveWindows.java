package dev.verba.transport.rdma;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Shares one receive queue's buffers among its links. A link's <i>window</i> is how many frames its peer may have on their way or
 * undelivered. Each has a floor, and the links that are busy share the common buffers equally on top of that.
 *
 * <p>When a busy link cannot have its share, what idle links hold is recalled. A peer that begins to send at that very moment may
 * find no buffer; its card then tries again.
 */
final class ReceiveWindows {
    /** Credit is told in one byte, and a peer may be ahead of a recall by as much again. */
    private static final int LARGEST = Byte.MAX_VALUE;

    private final int mostCommon;
    private final List<Window> aboveFloor = new ArrayList<>();
    private int usable;
    private int count;
    private int floors;
    private int extras;

    // Only the thread that polls uses these. An epoch outlasts any frame's wait in the completion queue.
    private int epoch = 1;
    private int framesLeftInEpoch;
    private int busyNow;
    private int busyBefore;
    private boolean anyShort;

    ReceiveWindows(int usable, int mostCommon) {
        this.usable = usable;
        this.mostCommon = mostCommon;
        framesLeftInEpoch = 2 * usable;
    }

    synchronized int count() {
        return count;
    }

    synchronized boolean hasRoomFor(int floor) {
        return floors + floor <= usable - mostCommon;
    }

    synchronized void growTo(int usableNow) {
        usable = usableNow;
    }

    /** Any thread may call it. */
    synchronized Window open(int floor) {
        count++;
        floors += floor;
        Window window = new Window(floor);
        window.resize(Math.clamp(floor + (common() - extras) / 2, floor, LARGEST));
        window.limit = window.size;
        window.first = window.size;
        return window;
    }

    private int common() {
        return Math.clamp(usable - floors, 0, mostCommon);
    }

    private synchronized void endEpoch() {
        for (int i = aboveFloor.size() - 1; i >= 0 && anyShort; i--) {
            Window window = aboveFloor.get(i);
            if (window.busyIn != epoch && window.onChange != null) {
                window.grant(window.floor);
            }
        }
        anyShort = false;
        epoch++;
        busyBefore = busyNow;
        busyNow = 0;
        framesLeftInEpoch = 2 * usable;
    }

    final class Window implements AutoCloseable {
        private final int floor;
        private int first;
        private int size;
        private int busyIn;

        // Numbers of frames, which wrap round. The peer may send until it has sent as many as the limit.
        private int delivered;
        private int limit;

        private volatile @Nullable Runnable onChange;

        private Window(int floor) {
            this.floor = floor;
            size = floor;
        }

        /** {@return the frames that the peer may send before it hears any more} */
        int first() {
            return first;
        }

        /** {@return the frames that it may send beyond those, as far as a byte tells} */
        byte credit() {
            return (byte) (limit - first);
        }

        /** The listener runs on the thread that polls. */
        void whenCreditChanges(Runnable listener) {
            onChange = listener;
        }

        /** A frame has been delivered, and its buffer handed back. */
        void onDelivered() {
            if (busyIn != epoch) {
                busyIn = epoch;
                busyNow++;
            }
            if (limit - ++delivered <= size / 2) {
                renew();
            }
            if (--framesLeftInEpoch == 0) {
                endEpoch();
            }
        }

        private void renew() {
            synchronized (ReceiveWindows.this) {
                int fair = Math.min(LARGEST, floor + common() / Math.max(busyNow, busyBefore));
                int available = Math.max(floor, size + common() - extras);
                anyShort |= available < fair;
                grant(Math.max(limit - delivered, Math.min(fair, available)));
            }
        }

        private void grant(int frames) {
            resize(frames);
            if (limit != delivered + frames) {
                limit = delivered + frames;
                Objects.requireNonNull(onChange).run();
            }
        }

        private void resize(int frames) {
            if (size == floor && frames > floor) {
                aboveFloor.add(this);
            } else if (size > floor && frames == floor) {
                aboveFloor.remove(this);
            }
            extras += frames - size;
            size = frames;
        }

        /** No more frames can come. */
        @Override
        public void close() {
            synchronized (ReceiveWindows.this) {
                resize(floor);
                floors -= floor;
                count--;
            }
        }
    }
}
