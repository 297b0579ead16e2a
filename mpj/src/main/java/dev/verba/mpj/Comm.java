package dev.verba.mpj;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A communicator: a group of ranks with a space of messages of its own. */
public class Comm extends MessageOperations implements Cloneable {
    /** Null before Init, for {@code COMM_NULL}, and on a rank that is no member. */
    private mpi.@Nullable Comm core;

    int rank = Numbers.UNDEFINED;
    int size;

    /** How many ranks a message can name: the size, or that of the remote group. */
    int peers;

    boolean inter;

    /** The group of a communicator that this rank is not in. */
    @Nullable
    Group foreignGroup;

    private final Map<Integer, Object> attributes = new ConcurrentHashMap<>();
    private volatile @Nullable Errhandler errhandler;

    Comm() {}

    /** {@return the handle, which now stands for that communicator, or null if this rank is no member} */
    static <C extends Comm> @Nullable C bind(C handle, mpi.Comm core) {
        if (core.isNull()) {
            return null;
        }
        Comm comm = handle;
        comm.core = core;
        comm.inter = core instanceof mpi.Intercomm;
        comm.rank = core.getRank();
        comm.size = core.getSize();
        comm.peers = core instanceof mpi.Intercomm both ? both.getRemoteSize() : comm.size;
        return handle;
    }

    @Override
    final Comm self() {
        return this;
    }

    final mpi.Comm core() {
        mpi.Comm bound = core;
        if (bound == null) {
            Job.requireJoined();
            throw Errors.of(
                    mpi.MPI.ERR_COMM,
                    "The communicator is MPI.COMM_NULL, or this rank is not in it. Check that Rank() is not -1.");
        }
        return bound;
    }

    final mpi.Intracomm intra() {
        if (core() instanceof mpi.Intracomm one) {
            return one;
        }
        throw Errors.of(mpi.MPI.ERR_COMM, "It is not defined on an intercommunicator. Merge that first.");
    }

    final int destination(int dest) {
        return dest == Numbers.PROC_NULL ? mpi.MPI.PROC_NULL : checked(dest, "destination", ", or MPI.PROC_NULL");
    }

    final int source(int source) {
        if (source == Numbers.ANY) {
            return mpi.MPI.ANY_SOURCE;
        }
        return source == Numbers.PROC_NULL
                ? mpi.MPI.PROC_NULL
                : checked(source, "source", ", MPI.ANY_SOURCE or MPI.PROC_NULL");
    }

    private int checked(int member, String role, String alternatives) {
        if (member < 0 || member >= peers) {
            var _ = core();
            throw Errors.of(
                    mpi.MPI.ERR_RANK,
                    "The " + role + " is " + member + ", but the communicator has " + peers
                            + (peers == 1 ? " rank" : " ranks") + ". Use 0 to " + (peers - 1) + alternatives + ".");
        }
        return member;
    }

    /** {@return the library's number for a root} */
    final int root(int root) {
        return inter && root == Numbers.PROC_NULL ? mpi.MPI.PROC_NULL : root;
    }

    final boolean isRoot(int root) {
        return root == (inter ? mpi.MPI.ROOT : rank);
    }

    /** {@return whether this rank gives or gets a block} In the root's group of an intercommunicator, none does. */
    final boolean hasBlock(int root) {
        return !inter || root >= 0;
    }

    /** {@return the number of ranks} */
    public int Size() throws MPIException {
        if (core == null && foreignGroup == null) {
            var _ = core();
        }
        return size;
    }

    /** {@return this process's rank, or {@code UNDEFINED} if it is not a member} */
    public int Rank() throws MPIException {
        var _ = Size();
        return rank;
    }

    /** {@return its ranks} */
    public Group Group() throws MPIException {
        Group foreign = foreignGroup;
        return foreign != null ? foreign : new Group(core().getGroup());
    }

    /** {@return {@code IDENT}, {@code CONGRUENT}, {@code SIMILAR} or {@code UNEQUAL}} */
    public static int Compare(Comm a, Comm b) throws MPIException {
        return Numbers.shownLikeness(mpi.Comm.compare(
                Errors.given(a, "communicator").core(),
                Errors.given(b, "communicator").core()));
    }

    /** Does nothing, so the handle stays usable. */
    public void Free() throws MPIException {}

    /** {@return whether it is {@code COMM_NULL}, or one that this rank is not in} */
    public boolean Is_null() {
        return core == null;
    }

    /** {@return whether it is an intercommunicator} */
    public boolean Test_inter() throws MPIException {
        return core().isInter();
    }

    /** {@return {@code CART}, {@code GRAPH} or {@code UNDEFINED}} */
    public int Topo_test() throws MPIException {
        return switch (core().getTopology()) {
            case mpi.MPI.CART -> Numbers.CART;
            case mpi.MPI.GRAPH -> Numbers.GRAPH;
            default -> Numbers.UNDEFINED;
        };
    }

    /** {@return a communicator between two groups, whose leaders meet in this one} */
    public @Nullable Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        mpi.Comm local = Errors.given(localComm, "local communicator").core();
        // Only a leader needs to be in this communicator.
        mpi.Comm meeting = core == null && localComm.rank != localLeader ? local : core();
        return bind(
                new Intercomm(), meeting.createIntercomm(local, localLeader, remoteLeader, tag & Integer.MAX_VALUE));
    }

    /** {@return a communicator of the same ranks and topology, with messages of its own} Every rank calls this. */
    @Override
    public Object clone() throws MPIException {
        mpi.Comm duplicate = core().dup();
        Comm handle = switch (duplicate) {
            case mpi.CartComm _ -> new Cartcomm();
            case mpi.GraphComm _ -> new Graphcomm();
            case mpi.Intercomm _ -> new Intercomm();
            default -> new Intracomm();
        };
        bind(handle, duplicate);
        return handle;
    }

    /** Ends every rank of the job, whose exit status is then the code. */
    public void Abort(int code) throws MPIException {
        Job.requireJoined();
        mpi.MPI.COMM_WORLD.abort(code);
    }

    /** {@return an attribute, or null if there is none} The predefined ones are on every communicator. */
    public @Nullable Object Attr_get(int key) throws MPIException {
        var _ = core();
        return switch (key) {
            case mpi.MPI.HOST -> Numbers.PROC_NULL;
            case mpi.MPI.IO -> Numbers.ANY;
            case mpi.MPI.TAG_UB, mpi.MPI.UNIVERSE_SIZE, mpi.MPI.WTIME_IS_GLOBAL ->
                attributes.getOrDefault(key, mpi.MPI.COMM_WORLD.getAttr(key));
            default -> attributes.get(key);
        };
    }

    /** What class files built for mpiJava know as {@code Attr_get}. The build gives it that name. */
    public int Attr_get_alias(int key) throws MPIException {
        return (Integer) Errors.given(Attr_get(key), "attribute " + key);
    }

    public void Attr_put(int key, int value) throws MPIException {
        attributes.put(key, value);
    }

    public void Attr_delete(int key) throws MPIException {
        attributes.remove(key);
    }

    public @Nullable Object Get_attr(Keyval key) throws MPIException {
        return Attr_get(Errors.given(key, "key").key);
    }

    /** The same, so that FastMPJ's sources compile with keys that are ints here. */
    public @Nullable Object Get_attr(int key) throws MPIException {
        return Attr_get(key);
    }

    public void Set_attr(Keyval key, @Nullable Object value) throws MPIException {
        attributes.compute(Errors.given(key, "key").key, (_, _) -> value);
    }

    public void Delete_attr(Keyval key) throws MPIException {
        Attr_delete(Errors.given(key, "key").key);
    }

    public String Get_name() throws MPIException {
        return core().getName();
    }

    public void Set_name(String name) throws MPIException {
        core().setName(name);
    }

    /** Keeps the handler for {@link #Errorhandler_get}. Errors are thrown all the same. */
    public void Errhandler_set(Errhandler handler) throws MPIException {
        errhandler = handler;
    }

    public Errhandler Errorhandler_get() throws MPIException {
        Errhandler set = errhandler;
        return set != null ? set : MPI.Errorhandler_get();
    }

    /** {@return at least the bytes that so many items take when they are packed} */
    public int Pack_size(int count, Datatype type) throws MPIException {
        return (int) Math.min(Packing.size(count, type), Integer.MAX_VALUE);
    }

    /** {@return the bytes that the first so many objects take when they are packed} */
    public int Pack_size(int count, Object[] objects) throws MPIException {
        return Packing.size(count, objects);
    }

    /** Packs items at a position, which is 0 or the last result. Returns the position after them. */
    public int Pack(Object in, int offset, int count, Datatype type, mpjbuf.Buffer out, int position)
            throws MPIException {
        return Packing.pack(in, offset, count, type, Errors.given(out, "packed buffer"), position);
    }

    /** The same, into an array. */
    public int Pack(Object in, int offset, int count, Datatype type, byte[] out, int position) throws MPIException {
        return Packing.pack(in, offset, count, type, Errors.given(out, "packed buffer"), position);
    }

    /** Unpacks items from a position, which is 0 or the last result. Returns the position after them. */
    public int Unpack(mpjbuf.Buffer in, int position, Object out, int offset, int count, Datatype type)
            throws MPIException {
        return Packing.unpack(Errors.given(in, "packed buffer"), position, out, offset, count, type);
    }

    /** The same, from an array. */
    public int Unpack(byte[] in, int position, Object out, int offset, int count, Datatype type) throws MPIException {
        return Packing.unpack(Errors.given(in, "packed buffer"), position, out, offset, count, type);
    }
}
