package dev.verba.tools.check;

import java.util.function.BooleanSupplier;
import mpi.MPI;
import mpi.tool.Communication;
import mpi.tool.Escort;
import mpi.tool.Inspector;
import mpi.tool.Transfer;
import mpi.tool.TypeSignature;
import org.jspecify.annotations.Nullable;

/** The send and the receive of one call or request, or its probe. {@link MessageTracker} keeps their state. */
final class TrackedMessage implements Escort {
    /** Partitioned messages match only each other, as if on the communicator with the next id. */
    private static final int PARTITIONED = 1;

    /**
     * @param dest as the program names it
     * @param buffered whether it needs no receive to complete
     */
    record Outgoing(int dest, int tag, DataSignature items, boolean buffered) {}

    /**
     * @param source as the program names it
     * @param pattern null if the message has been probed for, and so is chosen already
     */
    record Incoming(int source, @Nullable CheckedEnvelope pattern, TypeSignature type, long count) {}

    final CallLocation site;
    final Scope scope;
    final long channel;
    final boolean probes;
    final @Nullable Outgoing outgoing;
    final @Nullable Incoming incoming;

    /** Of the latest start. */
    int label;

    boolean hasLeft;

    /** Whether the send may complete only once it has been received. */
    boolean needsReceipt;

    boolean isHeld;
    boolean needsMessage;

    private final MessageTracker tracker;

    /** It leaves out what goes to nobody or to another job, and what the library will refuse. */
    TrackedMessage(MessageTracker tracker, CallLocation site, Scope scope, Communication what, Inspector inspector) {
        this.tracker = tracker;
        this.site = site;
        this.scope = scope;
        boolean partitioned = what.kind() == Communication.Kind.PARTITIONED;
        channel = scope.id + (partitioned ? PARTITIONED : 0);
        probes = what.kind() == Communication.Kind.PROBE;
        Transfer sent = what.sent();
        Transfer received = what.received();
        boolean buffered = partitioned
                || site.operation().startsWith("MPI_Bsend")
                || site.operation().equals("MPI_Ibsend");
        outgoing = sent == null ? null : outgoing(sent, buffered, inspector);
        incoming = received == null ? null : incoming(received, inspector);
    }

    private static @Nullable Outgoing outgoing(Transfer sent, boolean buffered, Inspector inspector) {
        TypeSignature type = inspector.signatureOf(sent.type());
        return type == null || sent.worldPeer() < 0 || sent.tag() < 0
                ? null
                : new Outgoing(sent.peer(), sent.tag(), DataSignature.of(type, sent.count()), buffered);
    }

    private @Nullable Incoming incoming(Transfer room, Inspector inspector) {
        TypeSignature type = inspector.signatureOf(room.type());
        if (type == null || (room.worldPeer() < 0 && room.peer() != MPI.ANY_SOURCE) || room.tag() < MPI.ANY_TAG) {
            return null;
        }
        boolean probed =
                site.operation().equals("MPI_Mrecv") || site.operation().equals("MPI_Imrecv");
        CheckedEnvelope pattern = probed ? null : new CheckedEnvelope(channel, room.worldPeer(), room.tag());
        return new Incoming(room.peer(), pattern, type, room.count());
    }

    @Override
    public int label() {
        return tracker.leaves(this);
    }

    @Override
    public boolean holds(BooleanSupplier release) {
        return tracker.holds(this, release);
    }

    @Override
    public void matched(int worldSource, int sendersLabel) {
        tracker.matched(this, worldSource, sendersLabel);
    }

    @Override
    public void withdrawn() {
        tracker.withdrawn(this);
    }
}
