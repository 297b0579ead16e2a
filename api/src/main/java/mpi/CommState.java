package mpi;

import dev.verba.engine.collective.Collectives;
import dev.verba.engine.group.Communicator;
import dev.verba.engine.message.Messenger;
import dev.verba.engine.message.Operation;
import dev.verba.engine.message.Receive;
import dev.verba.engine.message.Send;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link Comm}. It checks a call's arguments and turns them into the engine's operations. */
final class CommState {
    final LocalRank rank;
    final Communicator communicator;
    final int size;

    /** How many ranks a message can name: the size, or that of the remote group. */
    final int peerCount;

    volatile Errhandler errhandler;

    /** Null unless the communicator has a topology. */
    @Nullable
    Neighbours neighbours;

    private @Nullable Collectives collectives;

    CommState(LocalRank rank, Communicator communicator, Errhandler errhandler) {
        this.rank = rank;
        this.communicator = communicator;
        this.size = communicator.size();
        this.peerCount = communicator.peers().size();
        this.errhandler = errhandler;
    }

    /** {@return what a call that has caught this is to throw} */
    RuntimeException raise(RuntimeException caught) {
        return errhandler.raise(rank, caught);
    }

    Collectives collectives() {
        if (collectives == null) {
            collectives = new Collectives(rank.engine.collectives(), communicator);
        }
        return collectives;
    }

    /** Points a send at a rank of this communicator. */
    void address(Send send, int dest, int tag, boolean synchronous) {
        if (tag < 0) {
            throw badTag(tag, "");
        }
        int peer = dest == MPI.PROC_NULL ? Messenger.NOBODY : peer(dest, "destination", ", or MPI.PROC_NULL");
        send.address(peer, communicator.context(), communicator.rank(), tag, 0, synchronous);
    }

    /** {@return a send that is ready to start} */
    Send newSend(@Nullable Object buffer, long count, Datatype type, int dest, int tag, boolean synchronous) {
        Send send = rank.messenger.newSend();
        address(send, dest, tag, synchronous);
        send.data().open(buffer, count, Datatype.planOf(type), false);
        return send;
    }

    /** {@return a receive that is ready to start} */
    Receive newReceive(@Nullable Object buffer, long count, Datatype type, int source, int tag) {
        checkPattern(source, tag);
        Receive receive = rank.messenger.newReceive();
        receive.data().open(buffer, count, Datatype.planOf(type), true);
        receive.address(communicator.context(), source, tag);
        return receive;
    }

    void checkPattern(int source, int tag) {
        if (tag < MPI.ANY_TAG) {
            throw badTag(tag, ", or MPI.ANY_TAG");
        }
        if (source < MPI.PROC_NULL || source >= peerCount) {
            throw badRank(MPI.ERR_RANK, "source", source, ", MPI.ANY_SOURCE or MPI.PROC_NULL");
        }
    }

    int peer(int member, String role, String alternatives) {
        if (member < 0 || member >= peerCount) {
            throw badRank(MPI.ERR_RANK, role, member, alternatives);
        }
        return communicator.peers().peer(member);
    }

    void checkRoot(int root) {
        if (root < 0 || root >= peerCount) {
            throw badRank(MPI.ERR_ROOT, "root", root, "");
        }
    }

    /** Starts an operation for a non-blocking call. */
    Request start(Operation operation) {
        checkRoomForRequest();
        operation.start();
        return new Request(this, operation);
    }

    /** Refuses one more request to a rank that has too many. */
    void checkRoomForRequest() {
        if (rank.messenger.pendingTransfers() >= Messenger.MAX_PENDING_TRANSFERS) {
            throw new Mistake(
                    MPI.ERR_NO_MEM,
                    "This rank has " + Messenger.MAX_PENDING_TRANSFERS + " sends and receives pending, which is the"
                            + " limit. Wait for some before starting more.");
        }
    }

    /** Starts an operation, waits for it, recycles it, and throws its failure. */
    void run(Operation operation) {
        operation.start();
        rank.progress.await(operation);
        Outcomes.discard(operation);
    }

    private Mistake badRank(int errorClass, String role, int value, String alternatives) {
        return new Mistake(
                errorClass,
                "The " + role + " is " + value + ", but the communicator has " + peerCount
                        + (peerCount == 1 ? " rank" : " ranks") + ". Use 0 to " + (peerCount - 1) + alternatives + ".");
    }

    private static Mistake badTag(int tag, String alternatives) {
        return new Mistake(MPI.ERR_TAG, "The tag is " + tag + ". Use 0 to " + Integer.MAX_VALUE + alternatives + ".");
    }
}
