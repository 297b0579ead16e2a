package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.datatype.Cursor;
import dev.verba.engine.collective.Collectives;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.Neighbours;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.memory.MemoryKinds;
import dev.verba.engine.p2p.BufferedSend;
import dev.verba.engine.p2p.BufferedSends;
import dev.verba.engine.p2p.EarlySends;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.PartitionedReceive;
import dev.verba.engine.p2p.PartitionedSend;
import dev.verba.engine.p2p.Partitions;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.p2p.Wildcard;
import dev.verba.engine.progress.Operation;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link Comm}. It checks a call's arguments and turns them into the engine's operations. */
final class CommState {
    final LocalRank rank;
    final Communicator communicator;
    final int size;

    /** How many ranks a message can name: the size, or that of the remote group. */
    final int peerCount;

    /** The peers that {@link MPI#ANY_SOURCE} stands for. */
    final Wildcard wildcardPeers;

    final Comm handle;
    final Attributes<Comm> attributes;
    volatile Errhandler errhandler;
    volatile String name = "";

    /** Null while they are the defaults, which most programs never load. */
    volatile @Nullable Hints hints;

    volatile @Nullable ObjectCodec objectCodec;

    boolean hasJobAttributes;

    /** Whether it, or an ancestor, was made from groups alone. It then has {@link MPI#TAG_UB}, as there may be no world. */
    boolean isFromGroups;

    /** The room that stands for its session, if it has one. */
    private @Nullable BufferedSends session;

    /** Null unless the communicator has a topology. */
    final @Nullable Neighbours neighbours;

    CommState(LocalRank rank, Communicator communicator, Errhandler errhandler, Comm handle) {
        this(rank, communicator, errhandler, handle, new Attributes<>(Comm.class));
    }

    CommState(
            LocalRank rank,
            Communicator communicator,
            Errhandler errhandler,
            Comm handle,
            Attributes<Comm> attributes) {
        this.handle = handle;
        this.attributes = attributes;
        this.rank = rank;
        this.communicator = communicator;
        this.size = communicator.size();
        this.peerCount = communicator.peers().size();
        this.wildcardPeers = communicator.wildcard();
        this.neighbours = communicator.neighbours();
        this.errhandler = noted(errhandler);
        this.session = communicator.sessionRoom();
    }

    /** {@return the handler} A program that can deal with an error outlives the jobs that it is connected to. */
    Errhandler noted(Errhandler chosen) {
        if (!chosen.endsJob()) {
            rank.engine.tolerance().turnOn();
        }
        return chosen;
    }

    /** {@return what a call that has caught this is to throw} */
    RuntimeException raise(Throwable caught) {
        return errhandler.raise(rank, handle, caught);
    }

    /** Hands a close's error to the handler. One that ends the job does so shortly, and meanwhile the close returns. */
    void raiseInClose(RuntimeException caught) {
        Mistake mistake = Mistake.behind(caught);
        if (mistake == null || !errhandler.endsJob()) {
            throw raise(caught);
        }
        String text = ErrorNames.of(mistake.errorClass) + " in " + CallSite.methodName() + ": " + mistake.getMessage();
        try (var _ = rank.lock.enter()) {
            rank.closing.abortShortly(mistake.errorClass, text, new Throwable());
        }
    }

    /** {@return the same ranks with other messages, for a window or a file} */
    CommState privateDuplicate() {
        CommState own = new CommState(rank, communicator.privateDuplicate(), errhandler, handle);
        own.session = session;
        return own;
    }

    /** {@return the memory allocation kinds of its session, or of the job} */
    String memoryKinds() {
        return rank.sessionKinds.getOrDefault(session, rank.engine.params().get(MemoryKinds.PARAM));
    }

    Hints hints() {
        Hints set = hints;
        return set != null ? set : CommHints.DEFAULTS;
    }

    /** {@return the handle of a new communicator, which stays null if this rank is no member} */
    <C extends Comm> C bindChild(C child, @Nullable Communicator members, @Nullable Info info) {
        if (members != null) {
            CommState state = new CommState(rank, members, errhandler, child);
            state.hints = info == null ? null : CommHints.DEFAULTS.with(info);
            state.isFromGroups = isFromGroups;
            state.objectCodec = objectCodec;
            child.bind(state);
        }
        return child;
    }

    /** {@return the result of a step inside the engine} */
    <T extends @Nullable Object> T locked(Function<CommState, T> step) {
        return Entries.locked(this, step);
    }

    void runLocked(Consumer<CommState> step) {
        Entries.runLocked(this, step);
    }

    static int checkTag(int tag) {
        if (tag < 0) {
            throw badTag(tag, "");
        }
        return tag;
    }

    Collectives collectives() {
        return communicator.collectives();
    }

    /** {@return this communicator's own room for buffered sends, to which nothing need be attached} */
    BufferedSends bufferedSends() {
        return communicator.ownRoom();
    }

    /** {@return a request that finishes when the messages that are buffered in the room now have left} */
    Request flush(BufferedSends room) {
        checkRoomForRequest();
        return new Request(this, room.flush(rank.progress));
    }

    Operation newBufferedSend(@Nullable Object buffer, long offset, long count, Datatype type, int dest, int tag) {
        BufferedSend send = communicator.newBufferedSend(destination(dest, tag), tag, Hook.escort());
        send.data().openAt(buffer, offset, count, Datatype.planOf(type, count), false);
        return send;
    }

    Operation newPartitionedSend(
            @Nullable Object buffer, long offset, int partitions, long count, Datatype type, int dest, int tag) {
        int peer = partitionPeer(dest, "destination", tag);
        Cursor data = Partitions.open(buffer, offset, partitions, count, Datatype.planOf(type, count), false);
        long context = communicator.partitionContext();
        return new PartitionedSend(
                rank.messenger, data, partitions, peer, context, communicator.rank(), tag, Hook.escort());
    }

    Operation newPartitionedReceive(
            @Nullable Object buffer, long offset, int partitions, long count, Datatype type, int source, int tag) {
        int peer = partitionPeer(source, "source", tag);
        Cursor data = Partitions.open(buffer, offset, partitions, count, Datatype.planOf(type, count), true);
        long context = communicator.partitionContext();
        return new PartitionedReceive(rank.messenger, data, partitions, peer, context, source, tag, Hook.escort());
    }

    private int partitionPeer(int member, String role, int tag) {
        if (tag < 0) {
            throw new Mistake(MPI.ERR_TAG, "The tag is " + tag + ". Use 0 or more: there are no wildcards here.");
        }
        return member == MPI.PROC_NULL ? Messenger.NOBODY : peer(member, role, ", or MPI.PROC_NULL");
    }

    Group group() {
        return new Group(communicator.group(), rank.worldRank(), communicator.sessionRoom());
    }

    /** Checks where a message is to go. {@return that rank's peer} */
    int destination(int dest, int tag) {
        if (tag < 0 && rank.mpiJava == null) {
            throw badTag(tag, "");
        }
        return dest == MPI.PROC_NULL ? Messenger.NOBODY : peer(dest, "destination", ", or MPI.PROC_NULL");
    }

    /** Starts a standard send. {@return null if it is complete already} */
    @Nullable
    Send startSend(
            @Nullable Object buffer, long offset, long count, Datatype type, int dest, int tag, boolean attended) {
        if (Hook.hasTools()) {
            Send followed = newSend(buffer, offset, count, type, dest, tag, false);
            if (attended) {
                followed.attend();
            }
            followed.start();
            return followed;
        }
        int peer = destination(dest, tag);
        Messenger messenger = rank.messenger;
        messenger.nextMessage().openAt(buffer, offset, count, Datatype.planOf(type, count), false);
        return messenger.send(peer, communicator.context(), communicator.rank(), tag, Datatype.noteOf(type), attended);
    }

    /** {@return a send that is ready to start} */
    Send newSend(
            @Nullable Object buffer, long offset, long count, Datatype type, int dest, int tag, boolean synchronous) {
        Send send = rank.messenger.newSend();
        int peer = destination(dest, tag);
        send.data().openAt(buffer, offset, count, Datatype.planOf(type, count), false);
        send.address(peer, communicator.context(), communicator.rank(), tag, Datatype.noteOf(type), synchronous);
        send.escortBy(Hook.escort());
        return send;
    }

    /** {@return a receive that is ready to start} */
    Receive newReceive(@Nullable Object buffer, long offset, long count, Datatype type, int source, int tag) {
        checkPattern(source, tag);
        Receive receive = rank.messenger.newReceive();
        receive.data().openAt(buffer, offset, count, Datatype.planOf(type, count), true);
        receive.address(communicator.context(), source, tag, peerOfSource(source));
        if (source == MPI.ANY_SOURCE) {
            receive.expectAnyOf(wildcardPeers);
        }
        receive.escortBy(Hook.escort());
        return receive;
    }

    /** {@return a receive that has completed, well or not} */
    Receive receive(@Nullable Object buffer, long offset, long count, Datatype type, int source, int tag) {
        Receive receive = newReceive(buffer, offset, count, type, source, tag);
        receive.attend();
        receive.start();
        rank.progress.await(receive);
        return receive;
    }

    /** {@return the peer of a source that has been checked, or the wildcard or null source itself} */
    int peerOfSource(int source) {
        return source < 0 ? source : communicator.peers().peer(source);
    }

    void checkPattern(int source, int tag) {
        if (tag < MPI.ANY_TAG && rank.mpiJava == null) {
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
        operation.attend();
        operation.start();
        finish(operation);
    }

    /** The same for one that has been started. */
    void finish(Operation operation) {
        rank.progress.await(operation);
        Outcomes.discard(operation);
    }

    /** Waits until the buffer of a standard send may be changed. */
    void finishSend(Send send) {
        EarlySends early = rank.mpiJava;
        if (early == null || !early.tryRelease(send)) {
            finish(send);
        }
    }

    /** {@return the request of a send that has been started} Null stands for one that is complete. */
    Request requestOf(@Nullable Send send) {
        EarlySends early = rank.mpiJava;
        return new Request(this, send == null ? rank.progress.completed() : early == null ? send : early.detach(send));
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
