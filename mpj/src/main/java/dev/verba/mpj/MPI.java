package dev.verba.mpj;

import dev.verba.engine.bootstrap.mpiexec.MpjArguments;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import mpi.Internals;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI, and holds its constants. Most are not final, so that no program has their values compiled in. */
@SuppressWarnings("HidingField")
public class MPI implements FastMpjKeys {
    public static final int IDENT = 0;
    public static final int SIMILAR = 1;
    public static final int UNEQUAL = 2;
    public static final int CONGRUENT = 3;
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    public static int UNDEFINED = Numbers.UNDEFINED;
    public static int ANY_SOURCE = Numbers.ANY;
    public static int ANY_TAG = Numbers.ANY;
    public static int PROC_NULL = Numbers.PROC_NULL;
    public static int GRAPH = Numbers.GRAPH;
    public static int CART = Numbers.CART;
    public static int THREAD_SINGLE = 1;
    public static int THREAD_FUNNELED = 2;
    public static int THREAD_SERIALIZED = 3;
    public static int THREAD_MULTIPLE = 4;
    public static int BSEND_OVERHEAD = 0;
    public static int SEND_OVERHEAD = 0;
    public static int RECV_OVERHEAD = 0;

    /** In a collective on an intercommunicator, what the root passes as the root. */
    public static int ROOT = mpi.MPI.ROOT;

    public static int TAG_UB = mpi.MPI.TAG_UB;
    public static int HOST = mpi.MPI.HOST;
    public static int IO = mpi.MPI.IO;
    public static final Keyval UNIVERSE_SIZE = new Keyval(mpi.MPI.UNIVERSE_SIZE);
    public static final Keyval WTIME_IS_GLOBAL = new Keyval(mpi.MPI.WTIME_IS_GLOBAL);

    public static Datatype BYTE = Datatype.single(Base.BYTE);
    public static Datatype CHAR = Datatype.single(Base.CHAR);
    public static Datatype SHORT = Datatype.single(Base.SHORT);
    public static Datatype BOOLEAN = Datatype.single(Base.BOOLEAN);
    public static Datatype INT = Datatype.single(Base.INT);
    public static Datatype LONG = Datatype.single(Base.LONG);
    public static Datatype FLOAT = Datatype.single(Base.FLOAT);
    public static Datatype DOUBLE = Datatype.single(Base.DOUBLE);
    public static Datatype PACKED = Datatype.single(Base.PACKED);
    public static Datatype OBJECT = Datatype.single(Base.OBJECT);
    public static Datatype SHORT2 = Datatype.pair(Base.SHORT);
    public static Datatype INT2 = Datatype.pair(Base.INT);
    public static Datatype LONG2 = Datatype.pair(Base.LONG);
    public static Datatype FLOAT2 = Datatype.pair(Base.FLOAT);
    public static Datatype DOUBLE2 = Datatype.pair(Base.DOUBLE);
    public static Datatype NULL = Datatype.empty("NULL", false, false);
    public static Datatype LB = Datatype.empty("LB", true, false);
    public static Datatype UB = Datatype.empty("UB", false, true);

    public static Op MAX = new Op(mpi.MPI.MAX, Op.NUMBERS);
    public static Op MIN = new Op(mpi.MPI.MIN, Op.NUMBERS);
    public static Op SUM = new Op(mpi.MPI.SUM, Op.NUMBERS);
    public static Op PROD = new Op(mpi.MPI.PROD, Op.NUMBERS);
    public static Op LAND = new Op(mpi.MPI.LAND, Op.TRUTHS);
    public static Op LOR = new Op(mpi.MPI.LOR, Op.TRUTHS);
    public static Op LXOR = new Op(mpi.MPI.LXOR, Op.TRUTHS);
    public static Op BAND = new Op(mpi.MPI.BAND, Op.BITS);
    public static Op BOR = new Op(mpi.MPI.BOR, Op.BITS);
    public static Op BXOR = new Op(mpi.MPI.BXOR, Op.BITS);
    public static Op MAXLOC = new Op(new Location(true), true);
    public static Op MINLOC = new Op(new Location(false), true);

    public static Intracomm COMM_WORLD = Job.WORLD;
    public static Comm COMM_SELF = Job.SELF;
    public static Comm COMM_NULL = new Intracomm();
    public static Group GROUP_EMPTY = new Group(mpi.MPI.GROUP_EMPTY);
    public static Group GROUP_NULL = new Group(null);
    public static Request REQUEST_NULL = new Request(mpi.MPI.REQUEST_NULL, null);
    public static Status EMPTY_STATUS = new Status();
    public static Errhandler ERRORS_ARE_FATAL = new Errhandler();
    public static Errhandler ERRORS_RETURN = new Errhandler();

    private static final double SECONDS_PER_NANO = 1e-9;
    private static final AtomicInteger lastKey = new AtomicInteger(1 << 16);

    private static volatile Errhandler errhandler = ERRORS_ARE_FATAL;
    private static volatile byte @Nullable [] attachedArray;

    public MPI() {}

    /** Joins the job, or goes on after {@link #Finalize}. Returns the arguments, less those that {@code mpjrun} added. */
    public static String[] Init(String @Nullable [] args) throws MPIException {
        Job.init(mpi.MPI.THREAD_SINGLE);
        return args == null ? new String[0] : MpjArguments.remove(args, Job.WORLD.rank, Job.WORLD.size);
    }

    /** Does what {@link #Init} does. Any threads may call MPI at once, whatever is required. */
    public static String[] initThread(int required, int provided, String @Nullable [] args) {
        Job.init(Math.clamp(required - 1L, mpi.MPI.THREAD_SINGLE, mpi.MPI.THREAD_MULTIPLE));
        return Init(args);
    }

    /** The same. Returns {@code THREAD_MULTIPLE}. */
    public static int Init_thread(String @Nullable [] args, int required) throws MPIException {
        initThread(required, required, args);
        return queryThread();
    }

    /** Waits until every rank has called it. A program may leave it out. */
    public static void Finalize() throws MPIException {
        Job.finish();
    }

    /** {@return whether Init has been called, and Finalize has not since} */
    public static boolean Initialized() throws MPIException {
        return Job.isRunning();
    }

    /** {@return whether Finalize has been called, and Init has not since} */
    public static boolean Finalized() throws MPIException {
        return Job.hasJoined() && !Job.isRunning();
    }

    /** {@return whether this thread called Init} */
    public static boolean isMainThread() {
        return Job.isMainThread();
    }

    /** The same. */
    public static boolean Is_thread_main() throws MPIException {
        return isMainThread();
    }

    /** {@return {@code THREAD_MULTIPLE}} */
    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /** {@return the version of the standard that this API follows} */
    public static int[] Get_version() throws MPIException {
        return new int[] {1, 2};
    }

    /** {@return the name of this rank's host} */
    public static String Get_processor_name() throws MPIException {
        return Internals.hostName();
    }

    /** {@return seconds on a clock that never goes back, and is the same for all ranks of a host} */
    public static double Wtime() throws MPIException {
        return (double) System.nanoTime() * SECONDS_PER_NANO;
    }

    /** {@return the resolution of {@link #Wtime}, in seconds} */
    public static double Wtick() throws MPIException {
        return Math.max(SECONDS_PER_NANO, Math.ulp(Wtime()));
    }

    /** Allows buffered sends of up to the buffer's capacity. The buffer itself is not used. */
    public static void Buffer_attach(ByteBuffer space) throws MPIException {
        Job.attachedBytes = Errors.given(space, "buffer").capacity();
    }

    /** The same. */
    public static void Buffer_attach(byte[] space) throws MPIException {
        Job.attachedBytes = Errors.given(space, "buffer").length;
        attachedArray = space;
    }

    /** The same. */
    public static void Buffer_attach(BufferMPI space) throws MPIException {
        Job.attachedBytes = Errors.given(space, "buffer").bytes;
    }

    /** Allows no more buffered sends. Those under way go on. */
    public static void Buffer_detach() throws MPIException {
        Job.attachedBytes = -1;
        attachedArray = null;
    }

    /** What class files built for mpiJava know as {@code Buffer_detach}. The build gives it that name. */
    public static byte @Nullable [] Buffer_detach_alias() throws MPIException {
        byte[] attached = attachedArray;
        Buffer_detach();
        return attached;
    }

    /** Keeps the handler for {@link #Errorhandler_get}. Errors are thrown all the same. */
    public static void Errorhandler_set(Errhandler handler) throws MPIException {
        errhandler = handler;
    }

    public static Errhandler Errorhandler_get() throws MPIException {
        return errhandler;
    }

    /** {@return a new key for attributes} */
    public static Keyval Comm_create_keyval() throws MPIException {
        return new Keyval(lastKey.incrementAndGet());
    }

    /** Does nothing: the garbage collector does the work. */
    public static void Comm_free_keyval(Keyval key) throws MPIException {}
}
