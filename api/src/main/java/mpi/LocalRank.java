package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.api.hook.ToolThread;
import dev.verba.engine.Drill;
import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.error.ErrorCodes;
import dev.verba.engine.error.InitialHandler;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.joined.JoinedJob;
import dev.verba.engine.membership.Closing;
import dev.verba.engine.membership.ProgramView;
import dev.verba.engine.p2p.BufferedSends;
import dev.verba.engine.p2p.Casualties;
import dev.verba.engine.p2p.Closes.Close;
import dev.verba.engine.p2p.Closes.Evidence;
import dev.verba.engine.p2p.EarlySends;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.progress.EngineLock;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.serial.Serializer;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This rank, from Init to Finalize: its engine and its predefined communicators. */
final class LocalRank implements ProgramView {
    final RankSlot slot;
    final Engine engine;
    final Messenger messenger;
    final Progress progress;
    final Casualties failures;
    final CommState world;
    final CommState self;
    final BufferedSends bufferedSends;
    final Keyvals keyvals = new Keyvals();
    final ErrorCodes errorCodes;
    final long startNanos;
    final PredefinedTypes predefinedTypes = new PredefinedTypes();
    final Datareps datareps = new Datareps();
    final Closing closing;
    final Errhandler initialErrhandler;

    /** Each session's memory allocation kinds, by the room that stands for it in its communicators. */
    final Map<BufferedSends, String> sessionKinds = Collections.synchronizedMap(new WeakHashMap<>());

    /** Null unless the process is a host program's. */
    final @Nullable Guest guest;

    /** Guarded by the engine's lock. */
    final Set<RequestFuture> unfinishedFutures = new HashSet<>();

    /** For opening and deleting files, and what a file starts with. */
    volatile Errhandler fileErrhandler = Errhandler.RETURN;

    /** Init sets these again if a session came first. */
    volatile int threadLevel = MPI.THREAD_MULTIPLE;

    volatile Thread mainThread = Thread.currentThread();

    /** Null unless this job was spawned. */
    volatile @Nullable Intercomm parents;

    /** Null unless the rank serves the mpiJava API, whose sends let go of their buffers early and take any tag. */
    @Nullable
    EarlySends mpiJava;

    /** Only the lock's founder touches it. */
    @Nullable
    RequestSet spareRequestSet;

    final EngineLock lock;
    private volatile boolean finalized;
    private Info.@Nullable Pairs launchFacts;
    volatile @Nullable Serializer serializer;

    LocalRank(RankSlot slot, Engine engine) {
        this.slot = slot;
        this.engine = engine;
        this.messenger = engine.messenger();
        this.progress = engine.progress();
        this.failures = messenger.failures();
        this.lock = engine.lock();
        this.bufferedSends = engine.services().bufferedSends();
        this.errorCodes = slot.errorCodes;
        this.initialErrhandler = Errhandler.of(engine.params().get(InitialHandler.PARAM));
        this.world = new CommState(this, Communicator.world(engine.services()), initialErrhandler, slot.world);
        this.self = new CommState(this, Communicator.self(engine.services()), initialErrhandler, MPI.COMM_SELF);
        world.name = "MPI_COMM_WORLD";
        world.hasJobAttributes = true;
        self.name = "MPI_COMM_SELF";
        if (engine.params().get(Deaths.TOLERATED) && !engine.bootstrap().isInOneProcess()) {
            var _ = Errhandler.RETURN.raise(this, null, Drill.run());
        }
        this.closing = engine.watch(this, slot.threads);
        this.guest = engine.bootstrap() instanceof JoinedJob job ? new Guest(this, job) : null;
        this.startNanos = guest != null ? Guest.EPOCH_NANOS : System.nanoTime();
    }

    /** {@return the calling thread's rank} Throws before Init and after Finalize. */
    static LocalRank current() {
        LocalRank rank = RankSlot.current().rank();
        if (rank == null) {
            throw new MPIException(CallSite.methodName() + " was called before MPI.Init. " + RankSlot.howToGetARank());
        }
        rank.requireRunning();
        return rank;
    }

    /** Handles an error in a call that is allowed before Init and after Finalize too, when there is no handler. */
    static RuntimeException raiseAtAnyTime(RuntimeException caught) {
        LocalRank rank = RankSlot.current().rank();
        if (rank != null && !rank.finalized) {
            return rank.raise(caught);
        }
        Mistake mistake = Mistake.behind(caught);
        if (mistake == null) {
            return caught;
        }
        String text = ErrorNames.of(mistake.errorClass) + " in " + CallSite.methodName() + ": " + mistake.getMessage();
        return new MPIException(mistake.errorClass, mistake.errorClass, text, mistake.getCause());
    }

    synchronized Info.Pairs launchFacts() {
        if (launchFacts == null) {
            launchFacts = LaunchFacts.of(this);
        }
        return launchFacts;
    }

    /** {@return the time since Init} */
    double seconds() {
        return (double) (System.nanoTime() - startNanos) * MPI.SECONDS_PER_NANO;
    }

    /** It holds only caches, so two threads may each make one. */
    Serializer serializer() {
        Serializer made = serializer;
        if (made == null) {
            made = new Serializer(engine.params());
            serializer = made;
        }
        return made;
    }

    /** {@return this rank's number in its job, which is also its own peer index} */
    int worldRank() {
        return world.communicator.rank();
    }

    @Override
    public Set<RequestFuture> unfinishedFutures() {
        return unfinishedFutures;
    }

    @Override
    public boolean announcesThreads() {
        return threadLevel == MPI.THREAD_MULTIPLE && (guest == null || !guest.mayHideExceptions);
    }

    @Override
    public boolean hasTools() {
        return Hook.hasTools();
    }

    @Override
    public boolean isToolThread(Thread thread) {
        return thread instanceof ToolThread;
    }

    @Override
    public String requestClassName() {
        return Request.class.getName();
    }

    @Override
    public boolean isFinalized() {
        return finalized;
    }

    void requireRunning() {
        lock.noteCaller();
        if (finalized) {
            throw finalizedError();
        }
    }

    private MPIException finalizedError() {
        if (guest != null && guest.isAborted()) {
            return guest.aborted();
        }
        return new MPIException("Rank " + worldRank() + " called " + CallSite.methodName()
                + " after MPI.Finalize. Finalize must be a rank's last MPI call.");
    }

    /** Enters the engine, to be left by closing the result. Only the generated entries call it. */
    EngineLock enter() {
        endJobIfBroken(); // The call that broke it may never have let go of the lock.
        lock.enter();
        if (finalized || lock.brokenBy != null) {
            lock.close();
            endJobIfBroken();
            throw finalizedError();
        }
        return lock;
    }

    private void endJobIfBroken() {
        Error earlier = lock.brokenBy;
        if (earlier != null) {
            messenger.trouble().broken(earlier);
        }
    }

    /** {@return the result of a step inside the engine, whose errors belong to no communicator} */
    <T extends @Nullable Object> T locked(Supplier<T> step) {
        return Entries.call(this, this::raise, step);
    }

    void runLocked(Runnable step) {
        Entries.run(this, this::raise, step);
    }

    /** {@return what a call has caught} An error of the JVM's may have struck anywhere in the engine, and ends the job. */
    RuntimeException unlessError(Throwable caught) {
        if (caught instanceof VirtualMachineError || caught instanceof LinkageError) {
            lock.brokenBy = (Error) caught;
            try {
                messenger.trouble().broken(caught);
            } catch (JobAbortedError abort) {
                return unlessError(abort);
            }
        }
        if (guest != null && guest.isAborted()) {
            return guest.aborted();
        }
        if (caught instanceof RuntimeException exception) {
            return exception;
        }
        throw (Error) caught;
    }

    void clearAttributes() {
        try {
            self.attributes.clear(this, MPI.COMM_SELF);
            world.attributes.clear(this, slot.world);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Waits for all ranks to reach Finalize. {@return false if it has given way} */
    boolean meet(Evidence needed) {
        return self.locked(_ -> {
            Close close = messenger.closes().begin(needed);
            return closing.settle(close) && engine.meetAtFinalize(close);
        });
    }

    /** Leaves the job, together with all its ranks. {@return false if it has given way, and must be called again} */
    boolean finish(Evidence needed) {
        try {
            endJobIfBroken();
        } catch (JobAbortedError abort) {
            throw unlessError(abort);
        }
        try (var _ = lock.enter()) {
            endJobIfBroken();
            if (!finalized && engine.hasWaiters() && mpiJava == null) {
                throw new Mistake(
                        MPI.ERR_OTHER, "Another thread is still waiting in an MPI call. Let it return first.");
            }
            finalized = true;
            Close close = messenger.closes().begin(needed);
            boolean left = closing.settle(close) && engine.leave(close);
            if (!unfinishedFutures.isEmpty()) {
                RequestFuture.abandonAll(this);
            }
            if (mpiJava != null && engine.hasWaiters()) {
                lock.seal(); // The process is exiting, and they must not poll links that are closed.
            }
            return left;
        } catch (RuntimeException e) {
            if (finalized || needed == Evidence.UNATTAINABLE) {
                throw raise(e);
            }
            handlerOfLastResort().raiseInClose(e); // An exception may have kept the program from joining that thread.
            return true;
        } catch (Error e) {
            throw raise(e);
        }
    }

    /** Drops out of a job that has ended. {@return false if another thread is still waiting, so that nothing is freed yet} */
    boolean abandon() {
        finalized = true;
        return dropOut();
    }

    /** The same, but calls that need no engine still work. */
    boolean dropOut() {
        try (var _ = lock.enter()) {
            if (engine.hasWaiters()) {
                return false;
            }
            engine.abandon();
            return true;
        }
    }

    /** Handles an error that belongs to no communicator. Programs have been told to set either handler for those. */
    RuntimeException raise(Throwable caught) {
        return handlerOfLastResort().raise(caught);
    }

    private CommState handlerOfLastResort() {
        return self.errhandler.endsJob() ? world : self;
    }

    @Override
    public void abort(int status, String text, Throwable site) {
        engine.abort(status, "[verba] rank " + worldRank() + ": " + withSite(text, site));
    }

    /** Like {@link #abort}, within a call of the program's. */
    void abortFromCall(int status, String text, Throwable site) {
        try {
            abort(status, text, site);
        } catch (JobAbortedError abort) {
            throw unlessError(abort);
        }
    }

    @Override
    public void warn(String text, Throwable site) {
        engine.diagnostics().notice(withSite(text, site));
    }

    private static String withSite(String text, Throwable site) {
        StringBuilder message = new StringBuilder(text);
        for (@Nullable Throwable link = site; link != null; link = link.getCause()) {
            if (!link.equals(site)) {
                message.append("\nCaused by: ").append(link);
            }
            boolean inLibrary = link.equals(site);
            for (StackTraceElement frame : link.getStackTrace()) {
                inLibrary &= frame.getClassName().equals(Errhandler.class.getName())
                        || frame.getMethodName().startsWith("raise");
                if (!inLibrary) {
                    message.append("\n\tat ").append(frame);
                }
            }
        }
        return message.toString();
    }
}
