package dev.verba.engine.file;

import dev.verba.engine.comm.Channel;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.file.Disk.Manner;
import dev.verba.engine.file.JointOperation.Call;
import dev.verba.engine.file.Tuning.Sieving;
import dev.verba.engine.memory.Scratch;
import dev.verba.engine.memory.SlabPool;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A file that some ranks have opened together, as one of them sees it. Each operation that it returns is ready to start.
 * A method that finds fault with its arguments throws {@link Mistake}; if its call is collective, the rank then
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

    final Channel channel;
    final OperationQueues traffic;
    final Disk disk;
    final String path;
    final AccessMode mode;

    /** The rank's own pointer, in bytes of the view. */
    long position;

    @Nullable
    Aggregators aggregators;

    /** Whether these ranks' locks are known to exclude each other, which is what atomic mode needs. Alike on all. */
    boolean ranksExclude;

    /** Whom the locks are known to bind, counting handles that were opened apart from this. Alike on all ranks. */
    Mount.Locks locks = Mount.Locks.DOUBTFUL;

    /** The view of this rank that the aggregators have. */
    @Nullable
    ViewLayout announcedView;

    /** On an aggregator, the views that ranks have announced. */
    final Map<Integer, ViewLayout> viewOfRank = new HashMap<>();

    private @Nullable Store store;
    private @Nullable SharedPointer sharedPointer;
    private ViewLayout view = ViewLayout.ofBytes();
    private Tuning tuning = Tuning.DEFAULT;
    private boolean atomic;
    private boolean closed;

    /** Takes a communicator that nothing else uses. */
    public ParallelFile(Communicator communicator, String path, AccessMode mode) {
        this.channel = communicator.channel();
        RankServices services = channel.services();
        this.traffic = new OperationQueues(services.messenger());
        this.disk = new Disk(services);
        this.path = path;
        this.mode = mode;
    }

    public static void delete(String path) {
        FileHandle.delete(path);
    }

    /** {@return this rank's part in whichever collective call the others make, which fails it on all} */
    public FileOperation refuse(Mistake refusal) {
        return new JointOperation(this, Call.SYNC, 0, refusal, _ -> {});
    }

    private FileOperation joint(Call call, long same, Consumer<JointOperation> body) {
        return new JointOperation(this, call, same, null, body);
    }

    public FileOperation open(Tuning wanted, int permissions) {
        mode.check();
        return joint(Call.OPEN, mode.bits(), operation -> new Opening(operation, wanted, permissions).run());
    }

    void attach(FileHandle descriptor) {
        store = new Store(descriptor, channel.services().diagnostics());
        channel.services().messenger().leftovers().keep(this, this::discard);
    }

    private void discard() {
        disk.close();
        if (sharedPointer instanceof MemoryPointer mapped) {
            mapped.close();
        }
        store().descriptor.close();
    }

    void begin(SharedPointer pointer, long start) {
        sharedPointer = pointer;
        position = start;
    }

    /** Once all ranks have come to it, the file is closed even if it then fails. */
    public FileOperation close() {
        return joint(Call.CLOSE, 0, operation -> {
            if (!mode.deletesOnClose()) {
                operation.onDisk(
                        Manner.LONG, Disk.lockless(store()::flush), () -> release(operation, operation::conclude));
                return;
            }
            // On NFS, a file that is deleted while a rank has it open lingers under another name.
            release(
                    operation,
                    () -> operation.after(channel.least(new long[1]), () -> {
                        if (channel.rank() == 0) {
                            operation.alwaysOnDisk(Manner.LONG, Disk.lockless(() -> delete(path)), operation::conclude);
                        } else {
                            operation.conclude();
                        }
                    }));
        });
    }

    void release(JointOperation operation, Runnable next) {
        closed = true;
        channel.services().messenger().leftovers().forget(this);
        viewOfRank.clear();
        if (sharedPointer != null) {
            operation.always(sharedPointer::close);
        }
        sharedPointer = null;
        if (store == null) {
            operation.then(next);
        } else {
            operation.alwaysOnDisk(Manner.LONG, Disk.lockless(store.descriptor::close), next);
            store = null;
        }
    }

    void closeAlone(JointOperation operation) {
        Runnable delete = () -> {
            if (mode.deletesOnClose() && operation.error == null) {
                operation.onDisk(Manner.LONG, Disk.lockless(() -> new File(path).delete()), () -> {});
            }
        };
        if (store == null) {
            release(operation, delete);
        } else {
            operation.onDisk(Manner.LONG, Disk.lockless(store::flush), () -> release(operation, delete));
        }
    }

    void publishCounts() {
        if (store != null) {
            store.publishCounts();
        }
    }

    public boolean isClosed() {
        return closed;
    }

    public int pendingOperations() {
        return traffic.pending();
    }

    /** The answer is the file's size in bytes. */
    public FileOperation findSize(LongConsumer answer) {
        return new SoloOperation(this, solo -> measure(solo, answer));
    }

    /** The next step gets the file's size, or 0 if the operation has failed. On NFS that may have to store the cache. */
    void measure(FileOperation operation, LongConsumer next) {
        FileHandle descriptor = store().descriptor;
        long[] bytes = {0};
        operation.onDisk(
                store().quick(), Disk.lockless(() -> bytes[0] = descriptor.size()), () -> next.accept(bytes[0]));
    }

    public FileOperation setSize(long bytes) {
        Store open = store();
        return changeSize(Call.SET_SIZE, bytes, Disk.lockless(() -> open.resize(bytes)));
    }

    public FileOperation preallocate(long bytes) {
        Store open = store();
        boolean excludesAll = locks != Mount.Locks.DOUBTFUL;
        return changeSize(Call.PREALLOCATE, bytes, () -> open.preallocate(bytes, excludesAll));
    }

    private FileOperation changeSize(Call call, long bytes, Disk.Task change) {
        requireAllowed(true);
        requireNotSequential("change its size");
        if (bytes < 0) {
            throw new Mistake(ErrorClass.ARG, "The size is " + bytes + " bytes. It must be 0 or more.");
        }
        return joint(call, bytes, operation -> {
            if (channel.rank() == 0) {
                operation.onDisk(Manner.LONG, change, operation::conclude);
            } else {
                operation.conclude();
            }
        });
    }

    public FileOperation sync() {
        return joint(Call.SYNC, 0, operation -> {
            Runnable refresh = () -> operation.onDisk(store().quick(), store()::forgetCache, operation::conclude);
            operation.onDisk(Manner.LONG, Disk.lockless(store()::flush), () -> operation.agree(refresh));
        });
    }

    public boolean isAtomic() {
        return atomic;
    }

    public FileOperation setAtomic(boolean on) {
        if (on && !store().descriptor.hasLocks()) {
            throw noAtomicMode("has none");
        }
        return joint(Call.SET_ATOMICITY, on ? 1 : 0, operation -> {
            if (!on || !mode.mayWrite()) {
                atomic = on;
                return;
            }
            new LockProof(operation).repeat(() -> {
                atomic = ranksExclude;
                if (!atomic) {
                    operation.note(noAtomicMode("does not show one rank's locks to the others"));
                }
            });
        });
    }

    private Mistake noAtomicMode(String fault) {
        return new Mistake(
                ErrorClass.UNSUPPORTED_OPERATION,
                "Atomic mode needs locks, and the file system of \"" + path + "\" " + fault
                        + ". Mount it with locks (flock on Lustre; neither nolock nor local_lock on NFS),"
                        + " or order the accesses with sync and barrier.");
    }

    boolean sievesWrites() {
        return tuning.sieving() != Sieving.DISABLE;
    }

    /** {@return the hints in effect} */
    public Tuning tuning() {
        boolean served = sharedPointer == null ? tuning.pointerByMessages() : sharedPointer instanceof ServedPointer;
        return new Tuning(tuning.bufferBytes(), tuning.aggregators(), tuning.twoPhase(), tuning.sieving(), served);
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
        operation.follow(numbers, () -> {
            Tuning given = Tuning.of(numbers);
            tuning = new Tuning(
                    given.bufferBytes(),
                    Objects.requireNonNull(aggregators).count(given.aggregators()),
                    given.twoPhase(),
                    given.sieving().isSafeWith(locks) ? given.sieving() : Sieving.DISABLE,
                    given.pointerByMessages());
            announcedView = null;
            viewOfRank.clear();
            next.run();
        });
    }

    public ViewLayout view() {
        return view;
    }

    /** {@return the view's displacement in bytes} */
    public long displacement() {
        return view.displacement;
    }

    /** With {@code atSharedPointer}, the displacement is to be where the shared pointer now points. */
    public FileOperation setView(ViewLayout next, boolean atSharedPointer, Tuning wanted) {
        if (atSharedPointer && !mode.isSequential()) {
            throw new Mistake(
                    ErrorClass.ARG, "DISPLACEMENT_CURRENT needs MODE_SEQUENTIAL. Pass the displacement in bytes.");
        }
        return joint(
                Call.SET_VIEW,
                next.representation.id(),
                operation -> moveSharedPointer(
                        operation, 0, old -> changeView(operation, next, atSharedPointer, old, wanted)));
    }

    private void changeView(
            JointOperation operation, ViewLayout next, boolean atSharedPointer, long pointer, Tuning wanted) {
        ViewLayout[] chosen = {next};
        if (atSharedPointer) {
            operation.attempt(() -> chosen[0] = next.at(view.checkedOffsetOf(pointer)));
        }
        LongConsumer adopt = _ -> {
            view = chosen[0];
            position = 0;
        };
        tune(operation, wanted, () -> moveSharedPointer(operation, -pointer, adopt));
    }

    /** {@return the rank's own pointer, in etypes} */
    public long position() {
        return position / view.etypeBytes;
    }

    public long byteOffset(long etypes) {
        return view.checkedOffsetOf(view.advance(0, etypes));
    }

    public FileOperation seek(long etypes, Whence whence) {
        requireNotSequential("seek");
        return new SoloOperation(
                this,
                solo -> measureIf(
                        whence == Whence.END,
                        solo,
                        bytes -> solo.attempt(() -> position = target(position, etypes, whence, bytes))));
    }

    private void measureIf(boolean needed, FileOperation operation, LongConsumer next) {
        if (needed) {
            measure(operation, next);
        } else {
            next.accept(0);
        }
    }

    private long target(long current, long etypes, Whence whence, long fileBytes) {
        long origin = switch (whence) {
            case START -> 0;
            case CURRENT -> current;
            case END -> view.endOf(fileBytes);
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
                operation -> measureIf(
                        whence == Whence.END && channel.rank() == 0,
                        operation,
                        bytes -> moveSharedPointer(operation, 0, old -> {
                            long[] change = {0};
                            if (channel.rank() == 0) {
                                operation.attempt(() -> change[0] = target(old, etypes, whence, bytes) - old);
                            }
                            moveSharedPointer(operation, change[0], _ -> {});
                        })));
    }

    /** Rank 0 adds its bytes to the shared pointer, and every rank's next step gets the old position. */
    void moveSharedPointer(JointOperation operation, long bytes, LongConsumer next) {
        long[] old = new long[1];
        LongConsumer announce = found -> {
            old[0] = found;
            operation.follow(old, () -> next.accept(old[0]));
        };
        if (channel.rank() == 0) {
            sharedPointer().add(operation, bytes, announce);
        } else {
            announce.accept(0);
        }
    }

    void requireAllowed(boolean writing) {
        if (writing && !mode.mayWrite()) {
            throw new Mistake(
                    ErrorClass.READ_ONLY, "\"" + path + "\" was opened with MODE_RDONLY. To change it, use MODE_RDWR.");
        }
        if (!writing && !mode.mayRead()) {
            throw new Mistake(
                    ErrorClass.ACCESS, "\"" + path + "\" was opened with MODE_WRONLY. To read it, use MODE_RDWR.");
        }
    }

    void requireNotSequential(String action) {
        if (mode.isSequential()) {
            throw new Mistake(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "\"" + path + "\" was opened with MODE_SEQUENTIAL. To " + action + ", open it without.");
        }
    }

    Store store() {
        return Objects.requireNonNull(store);
    }

    SharedPointer sharedPointer() {
        return Objects.requireNonNull(sharedPointer);
    }

    Scratch newScratch() {
        return new Scratch(channel.services().messenger().scratch(), SlabPool.LARGEST_SLAB_BYTES);
    }
}
