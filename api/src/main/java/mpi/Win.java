package mpi;

import dev.verba.api.hook.Communicates;
import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A window: memory on each rank of a group that the others can read and update. Its operations are in the interfaces.
 * Every rank of the communicator makes it with the same call, and frees it. It holds its memory until then.
 */
public final class Win
        implements Freeable, WinTransferOperations, WinAtomicOperations, WinSynchronization, WinCachingOperations {
    /** Unused, and kept so that programs compile. */
    public static final int WIN_NULL = 0;

    /** For the allocating constructor: what {@link #allocate} does. */
    public static final int FLAVOR_PRIVATE = 0;

    /** For the allocating constructor: what {@link #allocateShared} does. */
    public static final int FLAVOR_SHARED = 1;

    private final WinState state;

    /** A window on an NIO buffer, by {@code MPI_Win_create}. The size and the unit of displacement count its elements. */
    public Win(@Nullable Buffer base, int size, int dispUnit, @Nullable Info info, Comm comm) throws MPIException {
        this((Object) base, (long) size, dispUnit, info, comm);
    }

    /**
     * A window on the program's own array, NIO buffer or segment, by {@code MPI_Win_create}. The size and the unit of
     * displacement count its elements, which in a segment are bytes.
     */
    public Win(@Nullable Object base, long size, int dispUnit, @Nullable Info info, Comm comm) throws MPIException {
        this(create(base, size, dispUnit, info, comm));
    }

    /** A window on all the memory of a span's items, by {@code MPI_Win_create}. Displacements count its items. */
    public Win(Span base, @Nullable Info info, Comm comm) throws MPIException {
        this(create(base, info, comm));
    }

    /**
     * A window on new memory, by {@code MPI_Win_allocate} or {@code MPI_Win_allocate_shared}. {@link #getMemory} hands it out.
     *
     * @param base only its class matters: the size and the unit of displacement count such elements
     * @param flavor {@link #FLAVOR_PRIVATE} or {@link #FLAVOR_SHARED}
     */
    public Win(int size, int dispUnit, @Nullable Info info, Comm comm, @Nullable Buffer base, int flavor)
            throws MPIException {
        this(allocated(size, dispUnit, WinBuffers.elementBytes(base), info, comm, flavor).state);
    }

    /**
     * A dynamic window, by {@code MPI_Win_create_dynamic}, which has no memory until {@link #attach}. Its displacements
     * are {@link MPI#getAddress addresses}.
     */
    public Win(@Nullable Info info, Comm comm) throws MPIException {
        this(createDynamic(info, comm));
    }

    private Win(WinState state) {
        this.state = state;
    }

    @MpiCall("MPI_Win_create")
    @Communicates(comm = "comm")
    static WinState create(@Nullable Object base, long size, int dispUnit, @Nullable Info info, Comm comm) {
        return WinState.make(
                        comm,
                        info,
                        (windows, _) -> windows.create(
                                WinBuffers.cover(base, size),
                                WinBuffers.unitBytes(dispUnit, WinBuffers.elementBytes(base))))
                .on(base);
    }

    @MpiCall("MPI_Win_create")
    @Communicates(comm = "comm")
    static WinState create(Span base, @Nullable Info info, Comm comm) {
        return WinState.make(
                        comm, info, (windows, _) -> windows.create(WinBuffers.cover(base), WinBuffers.unitBytes(base)))
                .on(base);
    }

    @MpiCall("MPI_Win_create_dynamic")
    @Communicates(comm = "comm")
    static WinState createDynamic(@Nullable Info info, Comm comm) {
        return WinState.make(comm, info, (windows, _) -> windows.createDynamic());
    }

    private static Win allocated(int size, int dispUnit, int elementBytes, @Nullable Info info, Comm comm, int flavor) {
        long sizeBytes;
        int unitBytes;
        try {
            if (flavor != FLAVOR_PRIVATE && flavor != FLAVOR_SHARED) {
                throw new Mistake(
                        MPI.ERR_RMA_FLAVOR,
                        "The flavor is " + flavor + ". Use Win.FLAVOR_PRIVATE or Win.FLAVOR_SHARED.");
            }
            sizeBytes = WinBuffers.sizeBytes(size, elementBytes);
            unitBytes = WinBuffers.unitBytes(dispUnit, elementBytes);
        } catch (Mistake e) {
            throw Comm.stateOf(comm).raise(e);
        }
        return flavor == FLAVOR_SHARED
                ? allocateShared(sizeBytes, unitBytes, info, comm)
                : allocate(sizeBytes, unitBytes, info, comm);
    }

    /**
     * {@return a window on new, zeroed memory, which {@link #getMemory} hands out} On one host this is the fastest kind.
     * The size and the unit of displacement are in bytes.
     */
    @MpiCall("MPI_Win_allocate")
    @Communicates(comm = "comm")
    public static Win allocate(long size, int dispUnit, @Nullable Info info, Comm comm) throws MPIException {
        return new Win(WinState.make(
                comm,
                info,
                (windows, _) -> windows.allocate(
                        WinBuffers.sizeBytes(size, 1), WinBuffers.unitBytes(dispUnit, 1), Hint.alignmentIn(info))));
    }

    /**
     * {@return what {@link #allocate} would, for ranks of one host, which can load and store each other's parts} The parts
     * follow one another with no gap, unless the hint {@code alloc_shared_noncontig} is true on every rank.
     */
    @MpiCall("MPI_Win_allocate_shared")
    @Communicates(comm = "comm")
    public static Win allocateShared(long size, int dispUnit, @Nullable Info info, Comm comm) throws MPIException {
        return new Win(WinState.make(
                comm,
                info,
                (windows, hints) -> windows.allocateShared(
                        WinBuffers.sizeBytes(size, 1),
                        WinBuffers.unitBytes(dispUnit, 1),
                        Hint.alignmentIn(info),
                        WinState.allowsGaps(hints))));
    }

    /** {@return what stands behind this handle} A freed window is reported here. */
    WinState state() {
        try {
            state.requireUnfreed();
            return state;
        } catch (Mistake e) {
            state.comm.rank.requireRunning();
            throw state.comm.rank.raise(e);
        }
    }

    /** {@return the state, for a call that does not enter the engine} */
    WinState runningState() {
        state.comm.rank.requireRunning();
        return state();
    }

    /** {@return this rank's part of an allocated or shared window} */
    public WinMemory getMemory() throws MPIException {
        WinState win = runningState();
        return memoryOf(win, win.comm.communicator.rank(), win.window::memoryOf);
    }

    /**
     * {@return a rank's part of any window but a dynamic one, which is empty if this rank cannot load from it} Of the
     * program's own memory, it can load from its own part, if that is off the heap. {@link MPI#PROC_NULL} stands for the
     * lowest rank whose part is not empty.
     */
    @MpiCall("MPI_Win_shared_query")
    public WinMemory sharedQuery(int rank) throws MPIException {
        WinState win = runningState();
        return memoryOf(win, rank, win::loadable);
    }

    private static WinMemory memoryOf(WinState win, int rank, IntFunction<MemorySegment> parts) {
        try {
            int member = win.isMember(rank)
                    ? rank
                    : IntStream.range(0, win.comm.size)
                            .filter(other -> parts.apply(other).byteSize() > 0)
                            .findFirst()
                            .orElse(0);
            return new WinMemory(parts.apply(member), win.window.unitBytes(member));
        } catch (RuntimeException e) {
            throw win.comm.raise(e);
        }
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Win_attach")
    public void attach(Buffer base, int size) throws MPIException {
        attachBlock(base, size);
    }

    /** Adds the first elements of a direct buffer, or bytes of a native segment, to this rank's part of a dynamic window. */
    @MpiCall("MPI_Win_attach")
    public void attach(Object base, long size) throws MPIException {
        attachBlock(base, size);
    }

    /** Adds the memory of a span off the heap to this rank's part of a dynamic window. */
    @MpiCall("MPI_Win_attach")
    public void attach(Span base) throws MPIException {
        state().perform(win -> win.window.attach(WinBuffers.addressOf(base), WinBuffers.cover(base)));
    }

    private void attachBlock(Object base, long size) {
        state().perform(win -> win.window.attach(WinBuffers.addressOf(base), WinBuffers.cover(base, size)));
    }

    /** The same as the form that takes any buffer. */
    @MpiCall("MPI_Win_detach")
    public void detach(Buffer base) throws MPIException {
        detachBlock(base);
    }

    /** Takes the buffer, segment or span that {@link #attach} added out of the window. */
    @MpiCall("MPI_Win_detach")
    public void detach(Object base) throws MPIException {
        detachBlock(base);
    }

    private void detachBlock(Object base) {
        state().perform(win -> win.window.detach(WinBuffers.addressOf(base)));
    }

    /** {@return the ranks of the window} */
    @MpiCall("MPI_Win_get_group")
    public Group getGroup() throws MPIException {
        return runningState().comm.group();
    }

    /** {@return a key for attributes of windows} */
    @MpiCall("MPI_Win_create_keyval")
    public static int createKeyval() throws MPIException {
        return newKeyval(null);
    }

    /** {@return a key for attributes of windows} The deleter may be null. */
    @MpiCall("MPI_Win_create_keyval")
    public static int createKeyval(@Nullable AttributeDeleter<Win> deleter) throws MPIException {
        return newKeyval(deleter);
    }

    private static int newKeyval(@Nullable AttributeDeleter<Win> deleter) {
        return LocalCalls.call(() -> LocalRank.current().keyvals.create(Win.class, null, deleter));
    }

    /** Frees a key. Attributes that are set stay until they are deleted. */
    @MpiCall("MPI_Win_free_keyval")
    public static void freeKeyval(int keyval) throws MPIException {
        LocalCalls.run(rank -> rank.keyvals.free(Win.class, keyval));
    }

    /** {@return an error handler for windows that calls the function} */
    @MpiCall("MPI_Win_create_errhandler")
    public static Errhandler createErrhandler(ErrorFunction<Win> function) throws MPIException {
        return LocalCalls.call(() -> Errhandler.calling(Win.class, function));
    }

    /** {@return whether it has been freed} */
    @Override
    public boolean isNull() {
        return state.window.isFreed();
    }

    /**
     * Completes this rank's accesses, releases its locks, waits until every rank has done so, and frees the window with
     * any memory that the library allocated for it. If the others turn out to wait for this rank elsewhere it returns, so
     * that an exception can pass. Whether it returns or throws, the program's own memory is never touched again.
     */
    @Override
    @MpiCall("MPI_Win_free")
    @Communicates
    public void free() throws MPIException {
        state().free(this);
    }
}
