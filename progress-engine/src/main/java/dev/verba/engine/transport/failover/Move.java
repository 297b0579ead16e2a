package dev.verba.engine.transport.failover;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.Resumable;
import dev.verba.engine.transport.TransportUnavailableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One end's talk with the peer about a failed link, on a helper thread, which has its engine do each step:
 *
 * <ol>
 *   <li>Both ends stop the link, and say how many of their frames are known to have arrived.
 *   <li>Each polls until it has delivered that many. It then releases the link, and says how many it has delivered.
 *   <li>They make a new link, on which each sends the rest.
 * </ol>
 *
 * So the old link is silent before the new one exists, and frames need no numbers.
 */
public final class Move {
    static final long NOT_YET = -1;

    private static final int MOST_CAUSE_CHARS = 1000;

    /**
     * An end's state once it has stopped.
     *
     * @param cause empty if only the peer saw a failure
     * @param renewable null if the link's keys are out of use already
     * @param flapping whether the transport has failed too often to be tried again
     */
    record Stopped(
            long framesConfirmed,
            String transport,
            String cause,
            @Nullable Resumable renewable,
            boolean flapping) {}

    private final int peer;
    private final int round;
    final CompletableFuture<Stopped> stopped = new CompletableFuture<>();
    final CompletableFuture<Long> framesDelivered = new CompletableFuture<>();
    volatile long framesDue = NOT_YET;
    volatile long framesTakenByPeer = NOT_YET;

    /** Set before the new link is made, since its frames may be polled before the engine hears of it. */
    volatile boolean tunnels;

    /** Empty unless the peer has said that it saw a failure. */
    volatile String peersCause = "";

    private @Nullable Stopped mine;
    private boolean flapping;

    /** The round counts the links between the two ranks, from 0. */
    public Move(int peer, int round) {
        this.peer = peer;
        this.round = round;
    }

    public int peer() {
        return peer;
    }

    int round() {
        return round;
    }

    /** Does the first two steps, which last until both ranks have polled. */
    public void agree(Negotiation talk) throws IOException {
        Stopped here = await(stopped);
        mine = here;
        String words = here.cause().substring(0, Math.min(here.cause().length(), MOST_CAUSE_CHARS));
        byte[] cause = words.getBytes(UTF_8);
        ByteBuffer there = ByteBuffer.wrap(talk.exchange(ByteBuffer.allocate(Long.BYTES + 1 + cause.length)
                .putLong(here.framesConfirmed())
                .put((byte) (here.flapping() ? 1 : 0))
                .put(cause)
                .array()));
        framesDue = there.getLong();
        flapping = there.get() != 0 || here.flapping();
        peersCause = UTF_8.decode(there).toString();
        byte[] delivered =
                ByteBuffer.allocate(Long.BYTES).putLong(await(framesDelivered)).array();
        framesTakenByPeer = ByteBuffer.wrap(talk.exchange(delivered)).getLong();
    }

    /** {@return a link that can simply go on where the old one stopped} If there is none, any other link needs a tunnel. */
    public @Nullable Link tryRenewing(Negotiation talk) throws IOException {
        Resumable old = Objects.requireNonNull(mine).renewable();
        try {
            if (old != null && !flapping) {
                return old.renew(talk);
            }
        } catch (TransportUnavailableException _) {
            // The transport remembers why, and says so if it is asked for a fresh link.
        }
        tunnels = true;
        return null;
    }

    public String oldTransport() {
        return Objects.requireNonNull(mine).transport();
    }

    public boolean isFlapping() {
        return flapping;
    }

    /** {@return why the link failed, or null if it is for the peer to say} Where both could, the one that leads does. */
    public @Nullable String causeToTell(boolean leads) {
        String cause = Objects.requireNonNull(mine).cause();
        return cause.isEmpty() || (!peersCause.isEmpty() && !leads) ? null : cause;
    }

    void refuse(String reason) {
        stopped.completeExceptionally(new IOException(reason));
        framesDelivered.completeExceptionally(new IOException(reason));
    }

    private static <T> T await(CompletableFuture<T> step) throws IOException {
        try {
            return step.get();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("this rank is closing its links");
        } catch (ExecutionException e) {
            throw new IOException(Objects.requireNonNull(e.getCause()).getMessage(), e);
        }
    }
}
