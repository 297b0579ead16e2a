package dev.verba.engine.transport.failover;

import dev.verba.datatype.memory.UserMemory;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.Resumable;
import dev.verba.engine.transport.Resumable.Remains;
import dev.verba.engine.transport.Resumable.Unfinished;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The link that the engine sees, whose <i>carrier</i> is replaced when it fails. It does the engine's part of each {@link Move}. */
@SuppressWarnings("ReferenceEquality") // Links are told apart by identity.
final class MovableLink implements Link, DirectAccess {
    /** A transport whose links fail so often, each this soon after it was made, is given up. */
    private static final int MOST_QUICK_FAILURES = 4;

    private static final Duration QUICK = Duration.ofMinutes(1);

    /** Frames that a card has acknowledged are in its completion queue at once, unless the card has died. */
    private static final Duration DELIVERY_TIME = Duration.ofSeconds(5);

    private static final int IDLE_POLLS_FOR_DELIVERY = 1000;

    private final int peer;
    private final Failover owner;
    private final Gap gap;
    private final Backlog backlog = new Backlog();
    private final ArrayDeque<Unfinished> unfinished = new ArrayDeque<>(0);

    /** Where frames go now: the carrier, the tunnel, or the gap until all that was left over has been sent again. */
    private Link way;

    private Link carrier;

    /** The last carrier without a tunnel, which knows the keys. */
    private DirectAccess direct;

    private @Nullable Tunnel tunnel;
    private int round;
    private long carrierSinceNanos = System.nanoTime();
    private int quickFailures;
    private boolean over;

    // From the stopping of a carrier until the next has come.
    private @Nullable Remains remains;
    private @Nullable LinkFailure cause;
    private @Nullable Move move;
    private boolean carrierReleased;
    private boolean leftoversTaken;
    private long stoppedNanos;
    private int idlePolls;

    /** Whether its owner will have it {@link #attend}. */
    boolean listed;

    MovableLink(int peer, Link first, Failover owner) {
        this.peer = peer;
        this.owner = owner;
        gap = new Gap(first.transportName(), first.limits());
        way = first;
        carrier = first;
        direct = Objects.requireNonNull(first.directAccess());
    }

    @Override
    public String transportName() {
        return carrier.transportName();
    }

    @Override
    public LinkLimits limits() {
        return tunnel == null ? gap.limits() : tunnel.limits();
    }

    @Override
    public long claim(int bytes) {
        return way.claim(bytes);
    }

    @Override
    public void commit() {
        way.commit();
        if (tunnel != null) {
            listIfBusy(tunnel);
        }
    }

    @Override
    public boolean isFlushed() {
        return way.isFlushed();
    }

    @Override
    public DirectAccess directAccess() {
        return this;
    }

    @Override
    public long minBytes() {
        return direct.minBytes();
    }

    @Override
    public int minPieceBytes() {
        return direct.minPieceBytes();
    }

    @Override
    public long bytesToRead(long messageBytes) {
        return direct.bytesToRead(messageBytes);
    }

    /** A tunnel copies anyway, so new messages go in frames. */
    @Override
    public @Nullable Registration register(long address, long bytes, MemorySegment.Scope scope, boolean writable) {
        return tunnel == null ? direct.register(address, bytes, scope, writable) : null;
    }

    @Override
    public @Nullable Registration register(UserMemory data, long bytes, boolean writable) {
        return tunnel == null ? direct.register(data, bytes, writable) : null;
    }

    @Override
    public boolean isOneSided() {
        return direct.isOneSided();
    }

    @Override
    public @Nullable Registration expose(long address, long bytes) {
        return direct.expose(address, bytes);
    }

    @Override
    public long keyOf(Registration exposed) {
        return direct.keyOf(exposed);
    }

    @Override
    public boolean tryRead(Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        return way == carrier
                ? direct.tryRead(local, address, rkey, peerAddress, bytes, done)
                : tryInTunnel(true, local, address, rkey, peerAddress, bytes, done);
    }

    @Override
    public boolean tryWrite(
            Registration local, long address, long rkey, long peerAddress, long bytes, Completion done) {
        return way == carrier
                ? direct.tryWrite(local, address, rkey, peerAddress, bytes, done)
                : tryInTunnel(false, local, address, rkey, peerAddress, bytes, done);
    }

    private boolean tryInTunnel(
            boolean read, Registration local, long address, long key, long peerAddress, long bytes, Completion done) {
        if (!(way instanceof Tunnel open)
                || !open.tryStart(new Unfinished(read, local, address, key, peerAddress, bytes, done))) {
            return false;
        }
        owner.list(this);
        return true;
    }

    private void listIfBusy(Tunnel open) {
        if (open.hasWork() || open.hasRefused()) {
            owner.list(this);
        }
    }

    /** {@return whether its frames could be a tunnel's} */
    boolean needsFrames() {
        return tunnel != null || remains != null;
    }

    void onFrame(long address, int bytes, FrameSink sink) {
        if (move != null && move.tunnels) {
            takeLeftovers(move);
        }
        if (tunnel == null) {
            sink.onFrame(peer, address, bytes);
        } else if (!over) {
            tunnel.onFrame(address, bytes, sink);
            listIfBusy(tunnel);
        }
    }

    /** {@return whether a failure that a transport reports now is that of a carrier which has yet to be taken over} */
    boolean awaitsCarrier() {
        return carrierReleased && !over;
    }

    void onCarrierFailure(LinkFailure failure, FrameSink sink) {
        if (!over && tryStopping()) {
            cause = failure;
            owner.redial(peer, round + 1);
        } else {
            giveUp(failure, sink);
        }
    }

    /** No new link could be made, or the peer's host is lost. */
    void onUnreachable(LinkFailure failure, FrameSink sink) {
        String reason = failure.reason();
        if (cause != null) {
            reason = cause.reason() + "; then " + reason;
        } else if (move != null && !move.peersCause.isEmpty()) {
            reason = "on rank " + peer + ", " + move.peersCause + "; then " + reason;
        }
        giveUp(new LinkFailure(failure.peerMayBeDead() || (cause != null && cause.peerMayBeDead()), reason), sink);
    }

    /** {@return false if the peer is a round ahead, so that the move has to wait for a carrier} */
    boolean tryBeginning(Move asked) {
        if (!over && asked.round() > round + 1) {
            return false;
        }
        if (over || !tryStopping()) {
            asked.refuse("the link cannot be moved");
            return true;
        }
        move = asked;
        asked.stopped.complete(new Move.Stopped(
                Objects.requireNonNull(remains).framesConfirmed(),
                carrier.transportName(),
                cause == null ? "" : cause.reason(),
                tunnel == null ? carrier.resumable() : null,
                quickFailures >= MOST_QUICK_FAILURES));
        owner.list(this);
        return true;
    }

    private boolean tryStopping() {
        Resumable resumable = carrier.resumable();
        if (remains == null && resumable != null) {
            remains = resumable.stop();
            stoppedNanos = System.nanoTime();
            quickFailures = stoppedNanos - carrierSinceNanos < QUICK.toNanos() ? quickFailures + 1 : 1;
            idlePolls = 0;
            way = gap;
            if (tunnel != null) {
                tunnel.runOn(gap);
            }
            owner.watchFrames();
        }
        return remains != null;
    }

    /** Keeps what the peer has not had. */
    private void takeLeftovers(Move agreed) {
        if (leftoversTaken) {
            return;
        }
        leftoversTaken = true;
        Remains left = Objects.requireNonNull(remains);
        int arrived = Math.toIntExact(agreed.framesTakenByPeer - left.framesConfirmed());
        backlog.putBack(left.frames().subList(arrived, left.frames().size()));
        left.transfers().reversed().forEach(unfinished::addFirst);
        if (agreed.tunnels && tunnel == null) {
            tunnel = new Tunnel(peer, Objects.requireNonNull(carrier.resumable()), gap, backlog, unfinished);
        }
    }

    void takeOver(Link next) {
        if (over) {
            return;
        }
        takeLeftovers(Objects.requireNonNull(move));
        carrier = next;
        carrierSinceNanos = System.nanoTime();
        round++;
        remains = null;
        cause = null;
        move = null;
        carrierReleased = false;
        leftoversTaken = false;
        if (tunnel == null) {
            direct = Objects.requireNonNull(next.directAccess());
        } else {
            tunnel.runOn(next);
            way = tunnel;
        }
        owner.list(this);
    }

    boolean needsAttention() {
        if (over || remains != null) {
            return !over && move != null && !carrierReleased;
        }
        return tunnel == null ? way != carrier : tunnel.hasWork() || tunnel.hasRefused();
    }

    /** {@return the work done} It is idle if the transports' last polls found nothing. */
    int attend(boolean idle, FrameSink sink) {
        if (!needsAttention()) {
            return 0;
        }
        if (move != null) {
            return releaseWhenDrained(move, idle, sink);
        }
        if (tunnel == null) {
            return sendLeftovers();
        }
        int work = tunnel.push();
        if (tunnel.hasRefused()) {
            giveUp(new LinkFailure(false, "rank " + peer + " has named memory that is not open to it"), sink);
        }
        return work;
    }

    private int releaseWhenDrained(Move asked, boolean idle, FrameSink sink) {
        long due = asked.framesDue;
        long delivered = Objects.requireNonNull(carrier.resumable()).framesDelivered();
        if (due == Move.NOT_YET) {
            stoppedNanos = System.nanoTime();
            return 0;
        }
        if (delivered >= due) {
            carrierReleased = true;
            owner.releaseCarrier(peer);
            asked.framesDelivered.complete(delivered);
            return 1;
        }
        if (idle
                && ++idlePolls > IDLE_POLLS_FOR_DELIVERY
                && System.nanoTime() - stoppedNanos > DELIVERY_TIME.toNanos()) {
            String loss = "the card has lost " + (due - delivered) + " frames that it had acknowledged";
            onUnreachable(new LinkFailure(false, loss), sink);
        }
        return 0;
    }

    private int sendLeftovers() {
        int work = backlog.sendOn(carrier);
        for (; !unfinished.isEmpty() && unfinished.getFirst().tryOn(direct); work++) {
            unfinished.removeFirst();
        }
        if (backlog.isEmpty() && unfinished.isEmpty()) {
            way = carrier;
            work++;
        }
        return work;
    }

    private void giveUp(LinkFailure failure, FrameSink sink) {
        if (!over) {
            end();
            sink.onLinkFailure(peer, failure);
        }
    }

    /** Nothing more is sent, and no transfer completes. */
    void end() {
        over = true;
        way = gap;
        if (move != null) {
            move.refuse("the link has been given up");
            move = null;
        }
    }
}
