package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.comm.Bridging;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.DistributedGraph;
import dev.verba.engine.comm.Graph;
import dev.verba.engine.comm.Grid;
import dev.verba.engine.error.Mistake;
import java.net.Socket;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A communicator: a group of ranks with a space of messages of its own. Its operations are in the interfaces. */
public non-sealed class Comm
        implements Freeable,
                Cloneable,
                CachingOperations,
                FailureOperations,
                PointToPointOperations,
                NonBlockingMessageOperations,
                PersistentMessageOperations,
                CollectiveOperations,
                AdjacentBlockOperations,
                ScalarOperations,
                WholeMessageOperations,
                ObjectOperations,
                UnequalArrayOperations,
                PackOperations {
    /** For {@link Intracomm#splitType}: the ranks that are on one host. */
    public static final int TYPE_SHARED = 0;

    /**
     * For {@link Intracomm#splitType}: by the highest level of hardware that parts the ranks, which it names in the Info as
     * {@code mpi_hw_resource_type}. If none does, the null communicator.
     */
    public static final int TYPE_HW_UNGUIDED = 12;

    /**
     * For {@link Intracomm#splitType}: by the level that the hint {@code mpi_hw_resource_type} names, one of those of
     * {@link MPI#getHwResourceInfo}. A rank that is not confined to one instance of it gets the null communicator.
     */
    public static final int TYPE_HW_GUIDED = 13;

    /** For {@link Intracomm#splitType}: as {@link #TYPE_HW_GUIDED}, or by the process set of the hint {@code mpi_pset_name}. */
    public static final int TYPE_RESOURCE_GUIDED = 14;

    enum Predefined {
        WORLD,
        SELF
    }

    private final @Nullable Predefined predefined;

    /** Null for the null communicator, and for a predefined one that has to ask the calling thread for its rank. */
    private @Nullable CommState state;

    /** The request of the {@code iDup} that made it, until it is freed. */
    private @Nullable Request request;

    /** The null communicator. */
    protected Comm() {
        this.predefined = null;
    }

    Comm(Predefined predefined) {
        this.predefined = predefined;
    }

    final void bind(CommState newState) {
        state = newState;
    }

    /** Makes a predefined communicator ask again whether it may be used. */
    final void unbind() {
        state = null;
    }

    final void awaitState(Request making) {
        request = making;
    }

    /** {@return what stands behind this handle} A handle that is null is reported here. */
    final CommState state() {
        CommState bound = state;
        return bound != null ? bound : unboundState();
    }

    /** {@return what stands behind a communicator that is an argument} */
    static CommState stateOf(@Nullable Comm comm) {
        if (comm == null) {
            throw LocalRank.current().raise(new Mistake(MPI.ERR_COMM, "The communicator is null. Pass one."));
        }
        return comm.state();
    }

    /** {@return what {@link #state} would on that rank, or null where that would report an error} */
    final @Nullable CommState stateIn(RankSlot slot) {
        if (state != null || predefined == null) {
            return state;
        }
        LocalRank rank = slot.rank();
        if (rank == null || !slot.isInitialized() || slot.isFinalized()) {
            return null;
        }
        return predefined == Predefined.WORLD ? rank.world : rank.self;
    }

    private CommState unboundState() {
        LocalRank rank = LocalRank.current();
        if (request != null && request.comm != null) {
            throw request.comm.raise(new Mistake(
                    MPI.ERR_COMM,
                    "The communicator's iDup or iShrink has not completed. Call getRequest().waitFor() first."));
        }
        if (predefined == null) {
            throw rank.raise(new Mistake(
                    MPI.ERR_COMM,
                    "The communicator is null: it was freed, or this rank is not in it. Check isNull()."));
        }
        RankSlot.current().requireWorld();
        return predefined == Predefined.WORLD ? rank.world : rank.self;
    }

    /** {@return the state, for a call that does not enter the engine} */
    final CommState runningState() {
        CommState comm = state();
        comm.rank.requireRunning();
        return comm;
    }

    /** {@return {@code child}, bound to the members that a collective step finds, or left null if it finds none} */
    final <C extends Comm> C derive(C child, @Nullable Info info, Function<Communicator, @Nullable Communicator> step) {
        return state().locked(comm -> comm.bindChild(child, step.apply(comm.communicator), info));
    }

    /** {@return the answer to a question that needs no engine} */
    final <T extends @Nullable Object> T answer(Function<CommState, T> question) {
        CommState comm = runningState();
        try {
            return question.apply(comm);
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
    }

    /** Does a step that needs no engine. */
    final void change(Consumer<CommState> step) {
        answer(comm -> {
            step.accept(comm);
            return comm;
        });
    }

    /** {@return the number of ranks} */
    @MpiCall("MPI_Comm_size")
    public final int getSize() throws MPIException {
        return runningState().communicator.size();
    }

    /** {@return this process's rank, from 0 to one less than the size} */
    @MpiCall("MPI_Comm_rank")
    public final int getRank() throws MPIException {
        return runningState().communicator.rank();
    }

    /**
     * {@return what carries messages to that rank: {@code self}, {@code shm}, {@code rdma} or {@code tcp}} It makes the
     * link if there is none yet, for which the other rank need make no call. Not part of the standard.
     */
    public final String getTransport(int rank) throws MPIException {
        return state().locked(comm -> {
            int peer = comm.peer(rank, "rank", "");
            return comm.rank.engine.services().awaitLink(peer).transportName();
        });
    }

    /** {@return this communicator's group, or an intercommunicator's local one} */
    @MpiCall("MPI_Comm_group")
    public final Group getGroup() throws MPIException {
        return runningState().group();
    }

    /** {@return whether it is between two groups} */
    @MpiCall("MPI_Comm_test_inter")
    public final boolean isInter() throws MPIException {
        return runningState().communicator.remote() != null;
    }

    /** {@return {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}} */
    @MpiCall("MPI_Topo_test")
    public final int getTopology() throws MPIException {
        return switch (runningState().communicator.topology()) {
            case null -> MPI.UNDEFINED;
            case Grid _ -> MPI.CART;
            case Graph _ -> MPI.GRAPH;
            case DistributedGraph _ -> MPI.DIST_GRAPH;
        };
    }

    /**
     * {@return {@link MPI#IDENT} for the same communicator, {@link MPI#CONGRUENT} for the same ranks in the same order,
     * {@link MPI#SIMILAR} for them in another order, or {@link MPI#UNEQUAL}}
     */
    @MpiCall("MPI_Comm_compare")
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        Communicator one = stateOf(comm1).communicator;
        Communicator other = stateOf(comm2).communicator;
        LocalRank.current();
        if (one.context() == other.context()) {
            return MPI.IDENT;
        }
        int worse = Math.max(Group.likeness(one.group(), other.group()), Group.likeness(one.peers(), other.peers()));
        return Math.max(MPI.CONGRUENT, worse);
    }

    /** The same as {@link #dup}, which is {@code MPI_Comm_dup}, and so collective. */
    @Override
    public Comm clone() {
        return dup();
    }

    /**
     * {@return a communicator with the same ranks, topology, error handler and attributes, whose messages are its own} It
     * has no name and the default hints. Every rank calls this.
     */
    @MpiCall("MPI_Comm_dup")
    @Communicates
    public Comm dup() throws MPIException {
        return NewComms.dup(this, new Comm(), null);
    }

    /** {@return what {@link #dup} would, with these hints} */
    @MpiCall("MPI_Comm_dup_with_info")
    @Communicates
    public Comm dupWithInfo(Info info) throws MPIException {
        return NewComms.dup(this, new Comm(), info);
    }

    /** {@return at once what {@link #dup} would} It can be used when its {@link #getRequest} has completed. */
    @MpiCall("MPI_Comm_idup")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public Comm iDup() throws MPIException {
        return NewComms.iDup(this, new Comm(), null);
    }

    /** {@return what {@link #iDup} would, with these hints} */
    @MpiCall("MPI_Comm_idup_with_info")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public Comm iDupWithInfo(Info info) throws MPIException {
        return NewComms.iDup(this, new Comm(), info);
    }

    /**
     * {@return a communicator of the living members, in their order, with this one's error handler} Every one of them calls this,
     * even once the communicator is revoked, and no death makes it fail. It leaves out every member of whose death any had
     * learnt; one that dies meanwhile may be in it. It has no topology, attributes or hints.
     */
    @MpiCall("MPI_Comm_shrink")
    @Communicates
    public Comm shrink() throws MPIException {
        return NewComms.shrink(this, new Comm(), true);
    }

    /** {@return at once what {@link #shrink} would} It can be used when its {@link #getRequest} has completed. */
    @MpiCall("MPI_Comm_ishrink")
    @Communicates(form = Communicates.Form.NON_BLOCKING)
    public Comm iShrink() throws MPIException {
        return NewComms.shrink(this, new Comm(), false);
    }

    /** {@return the request of the {@link #iDup} or {@link #iShrink} that made this communicator, or null if none did} */
    public final @Nullable Request getRequest() {
        return request;
    }

    /**
     * {@return a communicator between two groups that share no process} All their ranks call this, on a communicator that
     * holds both leaders; on the other ranks it may be the null one.
     *
     * @param localComm this rank's group
     * @param localLeader its leader's rank in {@code localComm}
     * @param remoteLeader the other leader's rank in this communicator
     * @param tag tells apart calls that threads make at once, and never matches a message
     */
    @MpiCall("MPI_Intercomm_create")
    @Communicates(comm = "localComm")
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        Communicator peers = isNull() ? null : state().communicator;
        return stateOf(localComm)
                .handle
                .derive(
                        new Intercomm(),
                        null,
                        local -> Bridging.connect(
                                local,
                                localLeader,
                                () -> Bridging.through(peers, local, remoteLeader, CommState.checkTag(tag))));
    }

    /**
     * {@return a communicator of the group, with that error handler} Every member calls this, and needs no communicator for
     * it. The string tag tells apart calls that threads make at once. For an empty group the result is null.
     */
    @MpiCall("MPI_Comm_create_from_group")
    public static Intracomm createFromGroup(Group group, String stringtag, Info info, Errhandler errhandler)
            throws MPIException {
        return NewComms.fromGroups(
                new Intracomm(),
                stringtag,
                info,
                errhandler,
                maker -> maker.intracomm(Group.membersOf(group), group.sessionRoom));
    }

    /**
     * {@return an intercommunicator with the process at the other end of a connected socket, which calls this too} The
     * socket is left open, with nothing unread.
     */
    @MpiCall("MPI_Comm_join")
    public static Intercomm join(Socket socket) throws MPIException {
        return NewComms.join(socket);
    }

    /** {@return a key for attributes of communicators, whose values a duplicate inherits} */
    @MpiCall("MPI_Comm_create_keyval")
    public static int createKeyval() throws MPIException {
        return createKeyval(null, null);
    }

    /**
     * {@return a key for attributes of communicators} Either callback may be null. Deleters on {@link MPI#COMM_SELF} run
     * at the start of Finalize, the latest first.
     */
    @MpiCall("MPI_Comm_create_keyval")
    public static int createKeyval(@Nullable AttributeCopier<Comm> copier, @Nullable AttributeDeleter<Comm> deleter)
            throws MPIException {
        return LocalCalls.withRank(rank -> rank.keyvals.create(Comm.class, copier, deleter));
    }

    /** Frees a key. Attributes that are set stay until they are deleted. */
    @MpiCall("MPI_Comm_free_keyval")
    public static void freeKeyval(int keyval) throws MPIException {
        LocalCalls.run(rank -> rank.keyvals.free(Comm.class, keyval));
    }

    /** {@return an error handler for communicators that calls the function} */
    @MpiCall("MPI_Comm_create_errhandler")
    public static Errhandler createErrhandler(ErrorFunction<Comm> function) throws MPIException {
        return LocalCalls.call(() -> Errhandler.calling(Comm.class, function));
    }

    /** Hands a code to the error handler. It returns if the handler does, and so under {@link MPI#ERRORS_RETURN}. */
    @MpiCall("MPI_Comm_call_errhandler")
    public void callErrhandler(int errorCode) throws MPIException {
        CommState comm = runningState();
        comm.errhandler.call(comm.rank, this, errorCode);
    }

    /** Ends every rank of the job, whose exit status is then the error code. */
    @MpiCall("MPI_Abort")
    public final void abort(int errorcode) throws MPIException {
        runningState()
                .rank
                .abortFromCall(errorcode, "called abort with the error code " + errorcode + ".", new Throwable());
    }

    /** Says what errors in this communicator's calls lead to. At first they end the job. New communicators inherit it. */
    @MpiCall("MPI_Comm_set_errhandler")
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        change(comm -> comm.errhandler = comm.noted(Errhandler.suiting(this, errhandler)));
    }

    /** {@return this communicator's error handler} */
    @MpiCall("MPI_Comm_get_errhandler")
    public final Errhandler getErrhandler() throws MPIException {
        return runningState().errhandler;
    }

    /**
     * Has this rank's calls on objects use a codec, or with null the library's own again. Every rank sets the same. New
     * communicators inherit it. Not part of the standard.
     */
    public final void setObjectCodec(@Nullable ObjectCodec codec) throws MPIException {
        runningState().objectCodec = codec;
    }

    /** Combines two of this rank's buffers, element by element, with the first on the left and the result in the second. */
    @MpiCall("MPI_Reduce_local")
    public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op) throws MPIException {
        reduceLocal(new Span(inBuf, 0, count, type), new Span(inOutBuf, 0, count, type), op);
    }

    /** Combines two of this rank's spans, item by item, with the first on the left and the result in the second. */
    @MpiCall("MPI_Reduce_local")
    public static void reduceLocal(Span inBuf, Span inOutBuf, Op op) throws MPIException {
        LocalCalls.run(_ -> LocalReduction.run(inBuf, inOutBuf, op));
    }

    /** {@return whether this is no communicator} */
    @Override
    public final boolean isNull() {
        return predefined == null && state == null && request == null;
    }

    @Override
    @MpiCall("MPI_Comm_free")
    public final void free() throws MPIException {
        release(false);
    }

    /** Calls {@code MPI_Comm_free}, unless it is null or predefined. */
    @Override
    public void close() throws MPIException {
        if (predefined == null) {
            Freeable.super.close();
        }
    }

    /**
     * Waits until the ranks that this one can reach through it have called it and have completed the requests that they
     * freed, and then frees it. Two jobs that share no other communicator can then finalize and exit on their own.
     */
    @MpiCall("MPI_Comm_disconnect")
    @Communicates
    public final void disconnect() throws MPIException {
        release(true);
    }

    private void release(boolean together) {
        CommState comm = runningState();
        try {
            if (predefined != null) {
                throw new Mistake(
                        MPI.ERR_COMM, "MPI.COMM_" + predefined + " cannot be freed. It lasts until MPI.Finalize.");
            }
            comm.attributes.clear(comm.rank, this);
            comm.runLocked(_ -> {
                if (together) {
                    comm.communicator.disconnect();
                } else {
                    comm.communicator.free();
                }
            });
        } catch (RuntimeException e) {
            throw comm.raise(e);
        }
        state = null;
        request = null;
    }
}
