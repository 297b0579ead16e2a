package mpi;

import dev.verba.api.hook.MpiCall;
import dev.verba.datatype.ArrayTypes;
import dev.verba.datatype.Operator;
import dev.verba.datatype.Slices;
import dev.verba.engine.comm.FromGroups;
import dev.verba.engine.comm.Subsets;
import dev.verba.engine.error.ErrorCodes;
import dev.verba.engine.p2p.BufferedSends;
import dev.verba.engine.p2p.Messenger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts and ends MPI, and holds its constants. */
public final class MPI implements DatatypeConstants, ErrorClasses {
    /** All ranks of the job. */
    public static final Intracomm COMM_WORLD = new Intracomm(Comm.Predefined.WORLD);

    /** This rank alone. */
    public static final Intracomm COMM_SELF = new Intracomm(Comm.Predefined.SELF);

    /** Thread level: the program has one thread. */
    public static final int THREAD_SINGLE = 0;

    /** Thread level: only the thread that called Init calls MPI. */
    public static final int THREAD_FUNNELED = 1;

    /** Thread level: one thread at a time calls MPI. */
    public static final int THREAD_SERIALIZED = 2;

    /** Thread level: any threads call MPI at once. */
    public static final int THREAD_MULTIPLE = 3;

    /** Matches a message from any rank. */
    public static final int ANY_SOURCE = Messenger.ANY;

    /** Matches a message with any tag. */
    public static final int ANY_TAG = Messenger.ANY;

    /** A rank to and from which messages complete at once, and are empty. */
    public static final int PROC_NULL = Messenger.NOBODY;

    /** Stands for a count, index or rank that does not exist. */
    public static final int UNDEFINED = Subsets.UNDEFINED;

    /** The larger element. */
    public static final Op MAX = new Op(Operator.MAX);

    /** The smaller element. */
    public static final Op MIN = new Op(Operator.MIN);

    /** The sum. Integers wrap round. */
    public static final Op SUM = new Op(Operator.SUM);

    /** The product. Integers wrap round. */
    public static final Op PROD = new Op(Operator.PROD);

    /** Logical and, giving 0 or 1. */
    public static final Op LAND = new Op(Operator.LAND);

    /** Bitwise and. */
    public static final Op BAND = new Op(Operator.BAND);

    /** Logical or, giving 0 or 1. */
    public static final Op LOR = new Op(Operator.LOR);

    /** Bitwise or. */
    public static final Op BOR = new Op(Operator.BOR);

    /** Logical exclusive or, giving 0 or 1. */
    public static final Op LXOR = new Op(Operator.LXOR);

    /** Bitwise exclusive or. */
    public static final Op BXOR = new Op(Operator.BXOR);

    /** The pair with the smaller value or, of equal ones, the smaller index. */
    public static final Op MINLOC = new Op(Operator.MINLOC);

    /** The pair with the larger value or, of equal ones, the smaller index. */
    public static final Op MAXLOC = new Op(Operator.MAXLOC);

    /** In a one-sided call, the new element. */
    public static final Op REPLACE = new Op(Operator.REPLACE);

    /** In a one-sided call, the old element. */
    public static final Op NO_OP = new Op(Operator.NO_OP);

    /** Reads and writes {@link #INT2} pairs in bytes. */
    public static final Int2 int2 = new Int2();

    /** Reads and writes {@link #SHORT_INT} pairs in bytes. */
    public static final ShortInt shortInt = new ShortInt();

    /** Reads and writes {@link #LONG_INT} pairs in bytes. */
    public static final LongInt longInt = new LongInt();

    /** Reads and writes {@link #FLOAT_INT} pairs in bytes. */
    public static final FloatInt floatInt = new FloatInt();

    /** Reads and writes {@link #DOUBLE_INT} pairs in bytes. */
    public static final DoubleInt doubleInt = new DoubleInt();

    /** For {@link Datatype#matchSize}: integers. */
    public static final int TYPECLASS_INTEGER = 1;

    /** For {@link Datatype#matchSize}: floating-point numbers. */
    public static final int TYPECLASS_REAL = 2;

    /** For {@link Datatype#matchSize}: complex numbers. */
    public static final int TYPECLASS_COMPLEX = 3;

    /** No request. */
    public static final Request REQUEST_NULL = new Request(null, null);

    /** An error ends the job, with the error class as its exit status. The default. */
    public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;

    /** The same as {@link #ERRORS_ARE_FATAL}, since a job does not outlive any of its ranks. */
    public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;

    /** An error is thrown as an {@link MPIException}. */
    public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

    /** The group with no members. */
    public static final Group GROUP_EMPTY = Group.empty();

    /** How the job was started. */
    public static final Info INFO_ENV = Info.environment();

    /** No hints. */
    public static final Info INFO_NULL = Info.none();

    /** Comparison: the same communicator, or groups with the same members in the same order. */
    public static final int IDENT = 0;

    /** Comparison: two communicators with the same members in the same order. */
    public static final int CONGRUENT = 1;

    /** Comparison: the same members in another order. */
    public static final int SIMILAR = 2;

    /** Comparison: different members. */
    public static final int UNEQUAL = 3;

    /** Topology: a Cartesian grid. */
    public static final int CART = 1;

    /** Topology: a graph. */
    public static final int GRAPH = 2;

    /** Topology: a distributed graph. */
    public static final int DIST_GRAPH = 3;

    /** In a collective on an intercommunicator, what the root passes as the root. */
    public static final int ROOT = -4;

    /** No attribute key. */
    public static final int KEYVAL_INVALID = -1;

    /** Attribute key: the largest tag. */
    public static final int TAG_UB = 0;

    /** Attribute key: the rank of the host process, which is PROC_NULL. */
    public static final int HOST = 1;

    /** Attribute key: a rank that can do input and output, which is ANY_SOURCE. */
    public static final int IO = 2;

    /** Attribute key: whether the ranks' clocks agree. */
    public static final int WTIME_IS_GLOBAL = 3;

    /** Attribute key: which of the job's programs this rank runs. */
    public static final int APPNUM = 4;

    /** Attribute key: the largest error class in use. */
    public static final int LASTUSEDCODE = 5;

    /** Attribute key: how many ranks could usefully run. */
    public static final int UNIVERSE_SIZE = 6;

    /** Attribute key: a window's address. */
    public static final int WIN_BASE = 7;

    /** Attribute key: a window's size in bytes. */
    public static final int WIN_SIZE = 8;

    /** Attribute key: a window's displacement unit in bytes. */
    public static final int WIN_DISP_UNIT = 9;

    /** Attribute key: how a window was made, as one of the {@code WIN_FLAVOR_…} constants. */
    public static final int WIN_CREATE_FLAVOR = 10;

    /** Attribute key: a window's memory model, which is always {@link #WIN_UNIFIED}. */
    public static final int WIN_MODEL = 11;

    /** Attribute key, on every communicator: a {@code Boolean}, whether the job goes on when a rank dies. */
    public static final int FT = 12;

    /** A window on the program's own memory. */
    public static final int WIN_FLAVOR_CREATE = 1;

    /** A window from {@link Win#allocate}. */
    public static final int WIN_FLAVOR_ALLOCATE = 2;

    /** A window to which memory is attached. */
    public static final int WIN_FLAVOR_DYNAMIC = 3;

    /** A window from {@link Win#allocateShared}. */
    public static final int WIN_FLAVOR_SHARED = 4;

    /** Memory model: loads and stores see the same copy as other ranks' accesses. */
    public static final int WIN_UNIFIED = 0;

    /** Memory model: they see separate copies. */
    public static final int WIN_SEPARATE = 1;

    /** The major version of the standard that the library follows. */
    public static final int VERSION = 4;

    /** The minor version of the standard that the library follows. */
    public static final int SUBVERSION = 1;

    /** The bytes of the attached buffer that a buffered message takes beyond its data. */
    public static final int BSEND_OVERHEAD = BufferedSends.OVERHEAD_BYTES;

    /** For {@link #attachBuffer} and its kin: up to 2 GiB of room, taken from the heap as messages need it. */
    @SuppressWarnings("MutablePublicArray") // It is empty.
    public static final byte[] BUFFER_AUTOMATIC = BufferedSends.AUTOMATIC;

    /** The limit on an object's name, in characters, with C's terminator. */
    public static final int MAX_OBJECT_NAME = 64;

    /** The limit on a port's name, in characters, with C's terminator. */
    public static final int MAX_PORT_NAME = 1024;

    /** No process set's name has more characters. */
    public static final int MAX_PSET_NAME_LEN = 512;

    /** The most characters in the string tag of {@link Comm#createFromGroup}. */
    public static final int MAX_STRINGTAG_LEN = FromGroups.MAX_TAG_CHARS;

    /** The limit on a data representation's name, in characters. */
    public static final int MAX_DATAREP_STRING = 128;

    /** The longest info key, in characters, that is portable to Open MPI. */
    public static final int MAX_INFO_KEY = 36;

    /** The longest info value, in characters, that is portable to Open MPI. */
    public static final int MAX_INFO_VAL = 256;

    /** Array order: the last index varies fastest. */
    public static final int ORDER_C = ArrayTypes.ORDER_C;

    /** Array order: the first index varies fastest. */
    public static final int ORDER_FORTRAN = ArrayTypes.ORDER_FORTRAN;

    /** Distribution: one block for each rank. */
    public static final int DISTRIBUTE_BLOCK = ArrayTypes.DISTRIBUTE_BLOCK;

    /** Distribution: blocks dealt out in turn. */
    public static final int DISTRIBUTE_CYCLIC = ArrayTypes.DISTRIBUTE_CYCLIC;

    /** Distribution: the dimension is not divided. */
    public static final int DISTRIBUTE_NONE = ArrayTypes.DISTRIBUTE_NONE;

    /** Distribution: the default block size. */
    public static final int DISTRIBUTE_DFLT_DARG = ArrayTypes.DISTRIBUTE_DFLT_DARG;

    /** File mode: create it if it does not exist. */
    public static final int MODE_CREATE = 1;

    /** File mode: read only. */
    public static final int MODE_RDONLY = 2;

    /** File mode: write only. */
    public static final int MODE_WRONLY = 4;

    /** File mode: read and write. */
    public static final int MODE_RDWR = 8;

    /** File mode: delete it when it is closed. */
    public static final int MODE_DELETE_ON_CLOSE = 16;

    /** File mode: nothing else has it open. */
    public static final int MODE_UNIQUE_OPEN = 32;

    /** File mode: fail if it exists. */
    public static final int MODE_EXCL = 64;

    /** File mode: start at its end. */
    public static final int MODE_APPEND = 128;

    /** File mode: access it only in sequence. */
    public static final int MODE_SEQUENTIAL = 256;

    /** A view's displacement: the shared pointer's position. */
    public static final int DISPLACEMENT_CURRENT = -54278278;

    /** Seek from the start. */
    public static final int SEEK_SET = 600;

    /** Seek from the current position. */
    public static final int SEEK_CUR = 602;

    /** Seek from the end. */
    public static final int SEEK_END = 604;

    /** Window assertion: the matching call has already been made. */
    public static final int MODE_NOCHECK = 1;

    /** Window assertion: this fence completes no access. */
    public static final int MODE_NOPRECEDE = 2;

    /** Window assertion: nobody will write to this window. */
    public static final int MODE_NOPUT = 4;

    /** Window assertion: this rank has not written to its window. */
    public static final int MODE_NOSTORE = 8;

    /** Window assertion: this fence starts no access. */
    public static final int MODE_NOSUCCEED = 16;

    /** Lock type: one holder. */
    public static final int LOCK_EXCLUSIVE = 1;

    /** Lock type: many holders. */
    public static final int LOCK_SHARED = 2;

    /** Never raised. It is 0, as in Open MPI. */
    public static final int ERR_SYSRESOURCE = 0;

    static final double SECONDS_PER_NANO = 1e-9;

    /** There is no need for an instance. */
    public MPI() {}

    /** Joins the job; without a launcher, that is the job of {@link Rendezvous#fromEnvironment} if its variables are set, and
     * else a job of one rank. Returns a copy of the arguments. */
    @MpiCall("MPI_Init")
    public static String[] Init(String @Nullable [] args) throws MPIException {
        RankSlot.current().initialize(THREAD_SINGLE);
        return args == null ? new String[0] : args.clone();
    }

    /** Joins the job. Returns the thread level, which is always the one required. */
    @MpiCall("MPI_Init_thread")
    public static int InitThread(String @Nullable [] args, int required) throws MPIException {
        return RankSlot.current().initialize(Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE)).threadLevel;
    }

    /**
     * Joins the job at {@link #THREAD_MULTIPLE}, runs the program, and finalizes. Whatever the program throws ends the whole
     * job at once, and is shown with the rank and its stack.
     *
     * {@snippet :
     * MPI.run(args, world -> IO.println("I am rank " + world.getRank()));
     * }
     */
    public static void run(String @Nullable [] args, RankProgram program) throws MPIException {
        Objects.requireNonNull(program, "program");
        InitThread(args, THREAD_MULTIPLE);
        RankSlot slot = RankSlot.current();
        try {
            slot.run(program);
        } catch (Throwable e) {
            slot.fail(e);
        }
    }

    /**
     * Joins the job by {@code MPI_Init_thread}, at {@link #THREAD_MULTIPLE}. Returns the library, for a {@code try} block
     * whose end finalizes it.
     */
    public static Library start(String @Nullable ... args) throws MPIException {
        InitThread(args, THREAD_MULTIPLE);
        return new Library(null);
    }

    /**
     * Joins a job that has no launcher, runs the program on the calling thread, and leaves. Errors are thrown, and the JVM is
     * never ended. Whatever the program throws is thrown here, in an {@link MPIException} if it is checked. That, an abort or
     * an interrupt ends the job: the other ranks get {@link #ERR_PROC_ABORTED}, and one that makes no MPI call is interrupted.
     */
    public static void run(Rendezvous rendezvous, RankProgram program) throws MPIException {
        Objects.requireNonNull(program, "program");
        var _ = call(rendezvous, world -> {
            program.run(world);
            return true;
        });
    }

    /** {@return what the program computes, in a job like that of {@link #run(Rendezvous, RankProgram)}} */
    public static <T extends @Nullable Object> T call(Rendezvous rendezvous, RankFunction<T> program)
            throws MPIException {
        Objects.requireNonNull(program, "program");
        return Library.join(rendezvous, false).call(program);
    }

    /**
     * Joins a job that has no launcher, at {@link #THREAD_MULTIPLE} and with errors thrown. A JVM may do so any number of
     * times, also at once. Until the library is closed, this class's statics stand for it on the calling thread and on those
     * that it starts.
     */
    public static Library join(Rendezvous rendezvous) throws MPIException {
        return Library.join(rendezvous, true);
    }

    /** {@return the thread level that Init gave} */
    @MpiCall("MPI_Query_thread")
    public static int queryThread() throws MPIException {
        return LocalRank.current().threadLevel;
    }

    /** {@return whether this thread called Init} */
    @MpiCall("MPI_Is_thread_main")
    public static boolean isThreadMain() throws MPIException {
        return LocalRank.current().mainThread.equals(Thread.currentThread());
    }

    /**
     * Waits until every rank has called it, and leaves the job. If the others turn out to wait for this rank elsewhere it
     * returns, so that an exception can pass. A rank that exits without it ends the job.
     */
    @MpiCall("MPI_Finalize")
    public static void Finalize() throws MPIException {
        RankSlot.current().finalizeWorld();
    }

    /** {@return whether Init has been called, even if Finalize has too} */
    @MpiCall("MPI_Initialized")
    public static boolean isInitialized() throws MPIException {
        return RankSlot.current().isInitialized();
    }

    /** {@return whether Finalize has been called} */
    @MpiCall("MPI_Finalized")
    public static boolean isFinalized() throws MPIException {
        return RankSlot.current().isFinalized();
    }

    /** {@return the seconds since this rank's Init, or the JVM's first join, on a clock that never goes back} */
    @MpiCall("MPI_Wtime")
    public static double wtime() throws MPIException {
        return RankSlot.isHostThread()
                ? (double) (System.nanoTime() - Guest.EPOCH_NANOS) * SECONDS_PER_NANO
                : LocalRank.current().seconds();
    }

    /** {@return the resolution of {@link #wtime}, in seconds} */
    @MpiCall("MPI_Wtick")
    public static double wtick() throws MPIException {
        return LocalCalls.call(() -> SECONDS_PER_NANO);
    }

    /** {@return the version of the standard that the library follows} It needs no Init. */
    @MpiCall("MPI_Get_version")
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** {@return the library's name and version} It needs no Init. */
    @MpiCall("MPI_Get_library_version")
    public static String getLibVersion() {
        return Environment.libraryVersion();
    }

    /** {@return the name of this rank's host} */
    @MpiCall("MPI_Get_processor_name")
    public static String getProcessorName() throws MPIException {
        return LocalCalls.call(Environment::hostName);
    }

    /**
     * {@return the levels of hardware that {@link Comm#TYPE_HW_GUIDED} knows, as keys} A value says whether this rank is
     * confined to one instance of its level.
     */
    @MpiCall("MPI_Get_hw_resource_info")
    public static Info getHwResourceInfo() throws MPIException {
        LocalRank.current();
        return TypeSplits.levels();
    }

    /** Gives buffered sends so much room. Each message takes its packed size and {@link #BSEND_OVERHEAD}. */
    @MpiCall("MPI_Buffer_attach")
    public static void attachBuffer(byte[] buffer) throws MPIException {
        LocalRank rank = LocalRank.current();
        rank.runLocked(() -> rank.bufferedSends.attach(buffer));
    }

    /** Waits until the attached room is free. Returns the array that was attached, or null if none was. */
    @MpiCall("MPI_Buffer_detach")
    public static byte @Nullable [] detachBuffer() throws MPIException {
        LocalRank rank = LocalRank.current();
        return rank.locked(() -> rank.bufferedSends.detach(rank.progress));
    }

    /** Waits until the messages that are buffered now have left. The room stays attached. */
    @MpiCall("MPI_Buffer_flush")
    public static void flushBuffer() throws MPIException {
        iFlushBuffer().waitFor();
    }

    /** {@return a request that finishes when {@link #flushBuffer} would return} */
    @MpiCall("MPI_Buffer_iflush")
    public static Request iFlushBuffer() throws MPIException {
        LocalRank rank = LocalRank.current();
        return rank.locked(() -> rank.self.flush(rank.bufferedSends));
    }

    /** {@return a new error class of this rank's} */
    @MpiCall("MPI_Add_error_class")
    public static int addErrorClass() throws MPIException {
        return withErrorCodes(ErrorCodes::addClass);
    }

    /** {@return a new error code of this rank's, in that class} */
    @MpiCall("MPI_Add_error_code")
    public static int addErrorCode(int errorClass) throws MPIException {
        return withErrorCodes(codes -> codes.addCode(errorClass));
    }

    /** Gives an added class or code its text. */
    @MpiCall("MPI_Add_error_string")
    public static void addErrorString(int errorCode, String string) throws MPIException {
        changeErrorCodes(codes -> codes.setString(errorCode, string));
    }

    /** Removes an added class, after its codes and its text. */
    @MpiCall("MPI_Remove_error_class")
    public static void removeErrorClass(int errorClass) throws MPIException {
        changeErrorCodes(codes -> codes.removeClass(errorClass));
    }

    /** Removes an added code, after its text. */
    @MpiCall("MPI_Remove_error_code")
    public static void removeErrorCode(int errorCode) throws MPIException {
        changeErrorCodes(codes -> codes.removeCode(errorCode));
    }

    /** Removes the text of an added class or code. */
    @MpiCall("MPI_Remove_error_string")
    public static void removeErrorString(int errorCode) throws MPIException {
        changeErrorCodes(codes -> codes.removeString(errorCode));
    }

    /** {@return the class of an error code} */
    @MpiCall("MPI_Error_class")
    public static int getErrorClass(int errorCode) throws MPIException {
        return withErrorCodes(codes -> codes.classOf(errorCode));
    }

    /** {@return the name of a predefined error code, or the text of an added one} */
    @MpiCall("MPI_Error_string")
    public static String getErrorString(int errorCode) throws MPIException {
        return withErrorCodes(codes -> codes.stringOf(errorCode, ErrorNames::of));
    }

    private static void changeErrorCodes(Consumer<ErrorCodes> change) {
        withErrorCodes(codes -> {
            change.accept(codes);
            return codes;
        });
    }

    private static <T> T withErrorCodes(Function<ErrorCodes, T> use) {
        try {
            return use.apply(RankSlot.current().errorCodes);
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    /** Says something to the tools that see this rank's calls. The library itself ignores it. */
    @MpiCall("MPI_Pcontrol")
    public static void pControl(int level, @Nullable Object obj) {}

    /** {@return so many bytes off the heap, registered with the RDMA card if there is one} They begin on a page, or as the hint {@code mpi_minimum_memory_alignment} asks. */
    @MpiCall("MPI_Alloc_mem")
    public static AllocatedMemory allocMem(long size, @Nullable Info info) throws MPIException {
        return AllocatedMemory.allocate(size, info);
    }

    /** Frees what {@link #allocMem} gave. No operation or window may still be using it. */
    @MpiCall("MPI_Free_mem")
    public static void freeMem(AllocatedMemory memory) throws MPIException {
        AllocatedMemory.release(memory);
    }

    /** {@return the address of a direct buffer, native segment or span of either: its displacement in a dynamic window} */
    @MpiCall("MPI_Get_address")
    public static long getAddress(Object location) throws MPIException {
        try {
            return WinBuffers.addressOf(location);
        } catch (RuntimeException e) {
            throw LocalRank.raiseAtAnyTime(e);
        }
    }

    /** {@return a direct buffer of so many bytes, in native order} It needs no Init. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Byte.BYTES);
    }

    /** {@return a direct buffer of so many chars, in native order} It needs no Init. */
    public static CharBuffer newCharBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Character.BYTES).asCharBuffer();
    }

    /** {@return a direct buffer of so many shorts, in native order} It needs no Init. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Short.BYTES).asShortBuffer();
    }

    /** {@return a direct buffer of so many ints, in native order} It needs no Init. */
    public static IntBuffer newIntBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Integer.BYTES).asIntBuffer();
    }

    /** {@return a direct buffer of so many longs, in native order} It needs no Init. */
    public static LongBuffer newLongBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Long.BYTES).asLongBuffer();
    }

    /** {@return a direct buffer of so many floats, in native order} It needs no Init. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Float.BYTES).asFloatBuffer();
    }

    /** {@return a direct buffer of so many doubles, in native order} It needs no Init. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return DirectBuffers.allocate(capacity, Double.BYTES).asDoubleBuffer();
    }

    /** {@return a buffer that shares this one's elements from that index on} It moves this one's position there. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares the array's elements from that index on} */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares this one's elements from that index on} It moves this one's position there. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares the array's elements from that index on} */
    public static CharBuffer slice(char[] buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares this one's elements from that index on} It moves this one's position there. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares the array's elements from that index on} */
    public static ShortBuffer slice(short[] buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares this one's elements from that index on} It moves this one's position there. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares the array's elements from that index on} */
    public static IntBuffer slice(int[] buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares this one's elements from that index on} It moves this one's position there. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares the array's elements from that index on} */
    public static LongBuffer slice(long[] buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares this one's elements from that index on} It moves this one's position there. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares the array's elements from that index on} */
    public static FloatBuffer slice(float[] buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares this one's elements from that index on} It moves this one's position there. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return Slices.of(buf, offset);
    }

    /** {@return a buffer that shares the array's elements from that index on} */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return Slices.of(buf, offset);
    }
}
