package dev.verba.engine.file;

import dev.verba.engine.file.FileException.Problem;
import dev.verba.engine.file.JointOperation.Call;
import dev.verba.engine.group.Communicator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A file that some ranks have opened together, as one of them sees it. Each operation that it returns is ready to start.
 * A method that finds fault with its arguments throws {@link FileException}; if its call is collective, the rank then
 * owes the others a {@link #refuse}.
 */
public final class ParallelFile {
    /** The most operations that may be pending on one file. */
    public static final int MAX_PENDING = 1 << 20;

    public enum Whence {
        START,
        CURRENT,
        END
    }

    final Team team;
    final Traffic traffic;
    final String path;
    final AccessMode mode;

    /** The rank's own pointer, in bytes of the view. */
    long position;

    @Nullable
    Aggregators aggregators;

    /** The view of this rank that the aggregators have. */
    @Nullable
    View announcedView;

    /** On an aggregator, the views that ranks have announced. */
    final Map<Integer, View> viewOfRank = new HashMap<>();

    private @Nullable Store store;
    private @Nullable SharedPointer sharedPointer;
    private View view = View.ofBytes();
    private Tuning tuning = Tuning.DEFAULT;
    private boolean atomic;
    private boolean closed;

    /** Takes a communicator that nothing else uses. */
    public ParallelFile(Site site, Communicator communicator, String path, AccessMode mode) {
        this.team = new Team(site, communicator);
        this.traffic = new Traffic(site.messenger());
        this.path = path;
        this.mode = mode;
    }

    public static void delete(String path) {
        Descriptor.delete(path);
    }

    /** {@return this rank's part in whichever collective call the others make, which fails it on all} */
    public FileOperation refuse(FileException refusal) {
        return new JointOperation(this, Call.SYNC, 0, refusal, _ -> {});
    }

    private FileOperation joint(Call call, long same, Consumer<JointOperation> body) {
        return new JointOperation(this, call, same, null, body);
    }

    public FileOperation open(Tuning wanted, int permissions) {
        mode.check();
        return joint(Call.OPEN, mode.bits(), operation -> new Opening(operation, permissions).run(wanted));
    }

    void attach(Descriptor descriptor) {
        store = new Store(descriptor, path, team.site.diagnostics());
    }

    void begin(SharedPointer pointer, long start) {
        sharedPointer = pointer;
        position = start;
    }

    /** Once all ranks have come to it, the file is closed even if it then fails. */
    public FileOperation close() {
        return joint(Call.CLOSE, 0, operation -> {
            if (!mode.deletesOnClose()) {
                operation.always(store()::flush);
            }
            release(operation);
            if (!mode.deletesOnClose()) {
                operation.conclude();
                return;
            }
            // On NFS, a file that is deleted while a rank has it open lingers under another name.
            operation.after(team.least(new long[1]), () -> {
                if (team.rank == 0) {
                    operation.always(() -> delete(path));
                }
                operation.conclude();
            });
        });
    }

    void release(JointOperation operation) {
        closed = true;
        viewOfRank.clear();
        if (sharedPointer != null) {
            operation.always(sharedPointer::close);
        }
        if (store != null) {
            operation.always(store.descriptor::close);
        }
        sharedPointer = null;
        store = null;
    }

    public boolean isClosed() {
        return closed;
    }

    public int pendingOperations() {
        return traffic.pending();
    }

    public long size() {
        return store().descriptor.size();
    }

    public FileOperation setSize(long bytes) {
        return changeSize(Call.SET_SIZE, bytes, () -> store().resize(bytes));
    }

    public FileOperation preallocate(long bytes) {
        return changeSize(Call.PREALLOCATE, bytes, () -> store().preallocate(bytes));
    }

    private FileOperation changeSize(Call call, long bytes, Runnable change) {
        requireAllowed(true);
        requireNotSequential("change its size");
        if (bytes < 0) {
            throw new FileException(Problem.ARG, "The size is " + bytes + " bytes. It must be 0 or more.");
        }
        return joint(call, bytes, operation -> {
            if (team.rank == 0) {
                operation.attempt(change);
            }
            operation.conclude();
        });
    }

    public FileOperation sync() {
        return joint(Call.SYNC, 0, operation -> {
            operation.attempt(store()::flush);
            operation.agree(() -> {
                operation.attempt(store()::forgetCache);
                operation.conclude();
            });
        });
    }

    public boolean isAtomic() {
        return atomic;
    }

    public FileOperation setAtomic(boolean on) {
        if (on) {
            store().requireLocks();
        }
        return joint(Call.SET_ATOMICITY, on ? 1 : 0, _ -> atomic = on);
    }

    /** {@return the hints in effect} */
    public Tuning tuning() {
        boolean served = sharedPointer == null ? tuning.pointerByMessages() : sharedPointer instanceof ServedPointer;
        return new Tuning(tuning.bufferBytes(), tuning.aggregators(), tuning.twoPhase(), tuning.sieveWrites(), served);
    }

    /** {@return whether the view's representation is another than that of memory} */
    public boolean convertsValues() {
        return !(view().representation instanceof NativeRepresentation);
    }

    public FileOperation setTuning(Tuning wanted) {
        return joint(Call.SET_INFO, 0, operation -> tune(operation, wanted, () -> {}));
    }

    void tune(JointOperation operation, Tuning wanted, Runnable next) {
        long[] numbers = wanted.toNumbers();
        long[] allCanSieve = {store().canSieveWrites() ? 1 : 0};
        operation.follow(
                numbers,
                () -> operation.agree(allCanSieve, () -> {
                    Tuning given = Tuning.of(numbers);
                    tuning = new Tuning(
                            given.bufferBytes(),
                            Objects.requireNonNull(aggregators).count(given.aggregators()),
                            given.twoPhase(),
                            given.sieveWrites() && allCanSieve[0] == 1,
                            given.pointerByMessages());
                    store().sieveWrites(tuning.sieveWrites());
                    announcedView = null;
                    viewOfRank.clear();
                    next.run();
                }));
    }

    public View view() {
        return view;
    }

    /** {@return the view's displacement in bytes} */
    public long displacement() {
        return view.displacement;
    }

    /** With {@code atSharedPointer}, the displacement is to be where the shared pointer now points. */
    public FileOperation setView(View next, boolean atSharedPointer, Tuning wanted) {
        if (atSharedPointer && !mode.isSequential()) {
            throw new FileException(
                    Problem.ARG, "DISPLACEMENT_CURRENT needs MODE_SEQUENTIAL. Pass the displacement in bytes.");
        }
        return joint(
                Call.SET_VIEW,
                next.representation.id(),
                operation -> moveSharedPointer(operation, 0, old -> {
                    View[] chosen = {next};
                    if (atSharedPointer) {
                        operation.attempt(() -> chosen[0] = next.at(view.checkedOffsetOf(old)));
                    }
                    tune(
                            operation,
                            wanted,
                            () -> moveSharedPointer(operation, -old, _ -> {
                                view = chosen[0];
                                position = 0;
                            }));
                }));
    }

    /** {@return the rank's own pointer, in etypes} */
    public long position() {
        return position / view.etypeBytes;
    }

    public long byteOffset(long etypes) {
        return view.checkedOffsetOf(view.advance(0, etypes));
    }

    /** {@return the new position, in etypes} */
    public long seek(long etypes, Whence whence) {
        requireNotSequential("seek");
        position = target(position, etypes, whence);
        return position();
    }

    private long target(long current, long etypes, Whence whence) {
        long origin = switch (whence) {
            case START -> 0;
            case CURRENT -> current;
            case END -> view.endOf(size());
        };
        return view.advance(origin, etypes);
    }

    /** The answer is the shared pointer, in etypes. */
    public FileOperation findSharedPosition(LongConsumer answer) {
        long etypeBytes = view.etypeBytes;
        return new SoloOperation(
                this, solo -> sharedPointer().add(solo, 0, bytes -> answer.accept(bytes / etypeBytes)));
    }

    public FileOperation seekShared(long etypes, Whence whence) {
        requireNotSequential("seek");
        return joint(
                Call.SEEK_SHARED,
                etypes * 3 + whence.ordinal(),
                operation -> moveSharedPointer(operation, 0, old -> {
                    long[] change = {0};
                    if (team.rank == 0) {
                        operation.attempt(() -> change[0] = target(old, etypes, whence) - old);
                    }
                    moveSharedPointer(operation, change[0], _ -> {});
                }));
    }

    /** Rank 0 adds its bytes to the shared pointer, and every rank's next step gets the old position. */
    void moveSharedPointer(JointOperation operation, long bytes, LongConsumer next) {
        long[] old = new long[1];
        LongConsumer announce = found -> {
            old[0] = found;
            operation.follow(old, () -> next.accept(old[0]));
        };
        if (team.rank == 0) {
            sharedPointer().add(operation, bytes, announce);
        } else {
            announce.accept(0);
        }
    }

    void requireAllowed(boolean writing) {
        if (writing && !mode.mayWrite()) {
            throw new FileException(
                    Problem.READ_ONLY, "\"" + path + "\" was opened with MODE_RDONLY. To change it, use MODE_RDWR.");
        }
        if (!writing && !mode.mayRead()) {
            throw new FileException(
                    Problem.ACCESS, "\"" + path + "\" was opened with MODE_WRONLY. To read it, use MODE_RDWR.");
        }
    }

    void requireNotSequential(String action) {
        if (mode.isSequential()) {
            throw new FileException(
                    Problem.UNSUPPORTED_OPERATION,
                    "\"" + path + "\" was opened with MODE_SEQUENTIAL. To " + action + ", open it without.");
        }
    }

    Store store() {
        return Objects.requireNonNull(store);
    }

    SharedPointer sharedPointer() {
        return Objects.requireNonNull(sharedPointer);
    }

    Workspace newWorkspace() {
        return new Workspace(team.site.messenger().scratch());
    }
}
