package mpi;

import dev.verba.engine.error.Mistake;
import dev.verba.engine.p2p.Arrival;
import dev.verba.engine.p2p.Casualties;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Failure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A look for a message that has arrived and has not been received. */
final class Probe implements Condition {
    private final CommState comm;
    private final int source;
    private final int tag;

    Probe(CommState comm, int source, int tag) {
        comm.checkPattern(source, tag);
        this.comm = comm;
        this.source = source;
        this.tag = tag;
    }

    @Override
    public boolean isMet() {
        return source == MPI.PROC_NULL || peek() != null || obstacle() != null;
    }

    /** {@return why no further message will be found, or null} */
    private @Nullable Failure obstacle() {
        Casualties failures = comm.rank.messenger.failures();
        if (failures.interruptions() == 0) {
            return null;
        }
        Failure obstacle = failures.obstacle(comm.communicator.context(), comm.peerOfSource(source));
        return obstacle == null && source == MPI.ANY_SOURCE ? comm.wildcardPeers.unacknowledgedDeath() : obstacle;
    }

    @Override
    public boolean isHopeless(Departures departures) {
        return source == MPI.ANY_SOURCE
                ? departures.noneSendsMore(comm.wildcardPeers)
                : departures.sendsNoMore(comm.peerOfSource(source));
    }

    Status await() {
        comm.rank.progress.await(this);
        return status();
    }

    @Nullable
    Status test() {
        return comm.rank.progress.test(this) ? status() : null;
    }

    /** {@return the message that was just found, which nothing else can then match} Null for PROC_NULL's. */
    @Nullable
    Arrival take() {
        return source == MPI.PROC_NULL ? null : comm.rank.messenger.take(comm.communicator.context(), source, tag);
    }

    private Status status() {
        if (source == MPI.PROC_NULL) {
            return new Status(MPI.PROC_NULL, MPI.ANY_TAG, 0);
        }
        Arrival message = peek();
        if (message == null || comm.rank.messenger.failures().cutOf(comm.communicator.context()) != null) {
            throw Mistake.of(Objects.requireNonNull(obstacle()));
        }
        Status status = new Status(message.source(), message.tag(), message.bytes());
        status.note = message.note();
        return status;
    }

    private @Nullable Arrival peek() {
        return comm.rank.messenger.peek(comm.communicator.context(), source, tag);
    }
}
