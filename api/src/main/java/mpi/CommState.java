package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.engine.collective.Collectives;
import dev.verba.engine.group.Communicator;
import dev.verba.engine.group.Directory;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Operation;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link Comm}. It checks a call's arguments and turns them into the engine's operations. */
final class CommState {
    final LocalRank rank;
    final Communicator communicator;
    final int size;

    /** How many ranks a message can name: the size, or that of the remote group. */
    final int peerCount;

    /** The peers that {@link MPI#ANY_SOURCE} stands for. */
    final Supplier<IntStream> wildcardPeers;

    final Comm handle;
    final Attributes<Comm> attributes;
    volatile Errhandler errhandler;
    volatile String name = "";

    /** Null while they are the defaults, which most programs never load. */
    volatile @Nullable Hints hints;

    boolean hasJobAttributes;

    /** The room for buffered sends of the session that it came from, if it came from one. */
    @Nullable
    BufferedSends sessionRoom;

    @Nullable
    Topology topology;

    /** Null unless the communicator has a topology. */
    @Nullable
    Neighbours neighbours;

    private @Nullable Collectives collectives;

    private @Nullable CommState bothSides;
    private @Nullable Unattended unattended;
    private boolean holdsOtherJobs;

    /** Its handle and its persistent requests: all that can still post a receive. */
    private int holders = 1;

    private @Nullable BufferedSends bufferedSends;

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
        this.wildcardPeers = () -> IntStream.range(0, peerCount).map(communicator.peers()::peer);
        this.errhandler = errhandler;
    }

    /** {@return what a call that has caught this is to throw} */
    RuntimeException raise(Throwable caught) {
        return errhandler.raise(rank, handle, caught);
    }

    Hints hints() {
        Hints set = hints;
        return set != null ? set : CommHints.DEFAULTS;
    }

    /** {@return the handle of a new communicator, which stays null if this rank is no member} */
    <C extends Comm> C bindChild(
            C child, @Nullable Communicator members, @Nullable Info info, @Nullable Topology layout) {
        if (members != null) {
            CommState state = new CommState(rank, members, errhandler, child);
            state.hints = info == null ? null : CommHints.DEFAULTS.with(info);
            state.topology = layout;
            state.sessionRoom = sessionRoom;
            state.neighbours = layout == null ? null : layout.neighboursOf(members.rank());
            child.bind(state);
        }
        return child;
    }

    /** {@return the same ranks with other messages, for the library's own use} Call {@link #releaseOtherJobs} when done. */
    CommState withContext(long context) {
        Communicator members =
                new Communicator(context, communicator.group(), communicator.rank(), communicator.remote());
        CommState own = new CommState(rank, members, errhandler, handle);
        own.holdOtherJobs();
        return own;
    }

    /** {@return this, or for an intercommunicator both its groups, in an order on which they agree} */
    CommState allMembers() {
        if (communicator.remote() == null) {
            return this;
        }
        if (bothSides == null) {
            Directory names = rank.engine.directory();
            int order = names.name(communicator.group().peer(0))
                    .compareTo(names.name(communicator.peers().peer(0)));
            bothSides = new CommState(rank, communicator.bothSides(order < 0), errhandler, handle);
        }
        return bothSides;
    }

    /** {@return where the local group begins in {@link #allMembers}} */
    int firstLocalMember() {
        return allMembers().communicator.rank() - communicator.rank();
    }

    int firstRemoteMember() {
        return firstLocalMember() == 0 ? size : 0;
    }

    /** Notes an operation whose request has been freed before it completed. */
    void leaveUnattended(Operation operation) {
        if (unattended == null) {
            unattended = new Unattended();
        }
        unattended.add(operation);
    }

    /** The lock is held. */
    void hold() {
        holders++;
    }

    /** The lock is held. */
    void release() {
        if (--holders == 0) {
            rank.messenger.retire(communicator.context());
        }
    }

    /** {@return the result of a step inside the engine} */
    <T extends @Nullable Object> T locked(Function<CommState, T> step) {
        return Entries.locked(this, step);
    }

    void runLocked(Consumer<CommState> step) {
        Entries.runLocked(this, step);
    }

    /** Keeps members from other jobs, if there are any, connected until {@link #releaseOtherJobs}. The lock is held. */
    void holdOtherJobs() {
        if (rank.engine.directory().hasMetOthers() && Connections.spansJobs(rank, communicator)) {
            holdsOtherJobs = true;
            rank.connections().hold(communicator);
        }
    }

    boolean holdsOtherJobs() {
        return holdsOtherJobs;
    }

    void releaseOtherJobs() {
        if (holdsOtherJobs) {
            holdsOtherJobs = false;
            rank.connections().free(communicator);
        }
    }

    /** Returns once no rank has an operation left that the program can no longer wait for. */
    void disconnect() {
        if (unattended != null) {
            rank.progress.await(unattended);
        }
        // Between two jobs, parting is a barrier already, and one that the other job's Finalize also meets.
        if (!holdsOtherJobs || !Connections.isBetweenJobs(rank, communicator)) {
            run(CollectiveCalls.barrier(allMembers()));
        }
        if (holdsOtherJobs) {
            holdsOtherJobs = false;
            rank.connections().disconnect(communicator);
        }
    }

    static void checkTag(int tag) {
        if (tag < 0) {
            throw badTag(tag, "");
        }
    }

    Collectives collectives() {
        if (collectives == null) {
            collectives = new Collectives(rank.engine.collectives(), communicator);
        }
        return collectives;
    }

    /** {@return this communicator's own room for buffered sends, to which nothing need be attached} */
    BufferedSends bufferedSends() {
        if (bufferedSends == null) {
            bufferedSends = new BufferedSends();
        }
        return bufferedSends;
    }

    BufferedSends roomForBufferedSends() {
        if (bufferedSends != null && bufferedSends.isAttached()) {
            return bufferedSends;
        }
        return sessionRoom != null && sessionRoom.isAttached() ? sessionRoom : rank.bufferedSends;
    }

    Group group() {
        return new Group(communicator.group(), sessionRoom);
    }

    /** Points a send at a rank of this communicator. */
    void address(Send send, int dest, int tag, boolean synchronous) {
        send.address(destination(dest, tag), communicator.context(), communicator.rank(), tag, 0, synchronous);
    }

    /** Checks where a message is to go. {@return that rank's peer} */
    int destination(int dest, int tag) {
        checkTag(tag);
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
        messenger.nextMessage().openAt(buffer, offset, count, Datatype.planOf(type), false);
        return messenger.send(peer, communicator.context(), communicator.rank(), tag, 0, attended);
    }

    /** {@return a send that is ready to start} */
    Send newSend(
            @Nullable Object buffer, long offset, long count, Datatype type, int dest, int tag, boolean synchronous) {
        Send send = rank.messenger.newSend();
        address(send, dest, tag, synchronous);
        send.data().openAt(buffer, offset, count, Datatype.planOf(type), false);
        send.escortBy(Hook.escort());
        return send;
    }

    /** {@return a receive that is ready to start} */
    Receive newReceive(@Nullable Object buffer, long offset, long count, Datatype type, int source, int tag) {
        checkPattern(source, tag);
        Receive receive = rank.messenger.newReceive();
        receive.data().openAt(buffer, offset, count, Datatype.planOf(type), true);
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
        operation.attend();
        operation.start();
        finish(operation);
    }

    /** The same for one that has been started. */
    void finish(Operation operation) {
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
