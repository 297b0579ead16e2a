package dev.verba.engine.p2p;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.Signal;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The room that a rank or a communicator has attached for buffered sends. The array only sets how much: each message
 * gets a copy of its own, so that the room cannot become fragmented.
 */
public final class BufferedSends {
    /** What each message takes beside its data. */
    public static final int OVERHEAD_BYTES = 128;

    /** Attached, it gives as much room as is needed. */
    @SuppressWarnings("MutablePublicArray") // It is empty.
    public static final byte[] AUTOMATIC = new byte[0];

    /** Open MPI sends such messages without the attached buffer, so programs that attach too little work there. */
    private static final int SHORT_BYTES = 4 << 10;

    /** What short messages may take before they need attached room. */
    private static final int SPARE_BYTES = 1 << 20;

    /** What {@link #AUTOMATIC} stands for. */
    private static final int AUTOMATIC_BYTES = Integer.MAX_VALUE;

    /** The room of one message that has not left yet. */
    record Claim(long serial, long bytes, boolean spare) {}

    /** Waits for the messages that came before it, and not for later ones. */
    private static final class Flush {
        final Signal done;
        final long firstLaterSerial;
        int remaining;

        Flush(Signal done, long firstLaterSerial, int remaining) {
            this.done = done;
            this.firstLaterSerial = firstLaterSerial;
            this.remaining = remaining;
        }
    }

    private final List<Flush> flushes = new ArrayList<>();
    private final IdentityHashMap<Claim, Send> underWay = new IdentityHashMap<>();
    private byte @Nullable [] attached;
    private long usedBytes;
    private long usedSpareBytes;
    private long nextSerial;
    private int messages;

    public boolean isAttached() {
        return attached != null;
    }

    public void attach(byte @Nullable [] buffer) {
        if (attached != null) {
            throw new Mistake(
                    ErrorClass.BUFFER, "A buffer of " + capacity() + " bytes is already attached. Detach it first.");
        }
        attached = Mistake.requireGiven(buffer, ErrorClass.BUFFER, "buffer");
    }

    /** Waits for short messages too, which take no attached room: the program may make no further call for long. */
    public byte @Nullable [] detach(Progress progress) {
        progress.await(Condition.of(() -> messages == 0, departures -> anyIsHopeless(nextSerial, departures)));
        byte[] buffer = attached;
        attached = null;
        return buffer;
    }

    /** {@return an operation, started, that completes when the messages that are buffered now have left} */
    public Operation flush(Progress progress) {
        long firstLater = nextSerial;
        Signal done = new Signal(progress, departures -> anyIsHopeless(firstLater, departures));
        done.start();
        if (messages == 0) {
            done.give();
        } else {
            flushes.add(new Flush(done, nextSerial, messages));
        }
        return done;
    }

    Claim reserve(long messageBytes, Progress progress) {
        long needed = messageBytes + OVERHEAD_BYTES;
        boolean spare = messageBytes <= SHORT_BYTES && usedSpareBytes + needed <= SPARE_BYTES;
        Claim claim;
        if (spare) {
            claim = new Claim(nextSerial++, needed, true);
            usedSpareBytes += needed;
        } else if (progress.test(() -> usedBytes + needed <= capacity())) {
            claim = new Claim(nextSerial++, needed, false);
            usedBytes += needed;
        } else {
            throw new Mistake(
                    ErrorClass.BUFFER,
                    "The message needs " + needed + " bytes with MPI.BSEND_OVERHEAD, but " + (capacity() - usedBytes)
                            + " of the " + capacity() + " attached are free. Give attachBuffer a larger array.");
        }
        messages++;
        return claim;
    }

    /** Notes what carries the claim's message until its {@link #release}. */
    void track(Claim claim, Send send) {
        underWay.put(claim, send);
    }

    private boolean anyIsHopeless(long firstLaterSerial, Departures departures) {
        return underWay.entrySet().stream()
                .anyMatch(sent -> sent.getKey().serial() < firstLaterSerial
                        && sent.getValue().isHopeless(departures));
    }

    void release(Claim claim) {
        underWay.remove(claim);
        if (claim.spare()) {
            usedSpareBytes -= claim.bytes();
        } else {
            usedBytes -= claim.bytes();
        }
        messages--;
        for (Flush flush : flushes) {
            if (claim.serial() < flush.firstLaterSerial && --flush.remaining == 0) {
                flush.done.give();
            }
        }
        flushes.removeIf(flush -> flush.remaining == 0);
    }

    @SuppressWarnings("ReferenceEquality") // The constant is known by its identity.
    private long capacity() {
        if (attached == null) {
            return 0;
        }
        return attached == AUTOMATIC ? AUTOMATIC_BYTES : attached.length;
    }
}
