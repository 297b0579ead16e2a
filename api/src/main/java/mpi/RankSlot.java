package mpi;

import dev.verba.api.hook.Interceptor;
import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.HeapReserve;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.mpiexec.JobGuard;
import dev.verba.engine.bootstrap.mpiexec.Spawns;
import dev.verba.engine.error.ErrorCodes;
import dev.verba.engine.os.ExitHook;
import dev.verba.engine.p2p.Closes.Evidence;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where {@link MPI}'s statics find their rank. A process has one slot; a thread may be given its own, which the threads
 * that it starts inherit, so that several ranks can run in one JVM.
 */
final class RankSlot {
    private static final RankSlot PROCESS = new RankSlot(null, null, MPI.COMM_WORLD);

    /** Once any thread has had its own, the predefined communicators ask the calling thread for good. */
    private static boolean hasThreadSlots;

    private static boolean hasThreadRanks;

    /** Null unless the job's ranks are threads. */
    final @Nullable ThreadGroup threads;

    /** The program may use them before Init and after Finalize. */
    final ErrorCodes errorCodes = new ErrorCodes();

    /** The handle that the program is given. A guest has one of its own, which works on any thread. */
    final Intracomm world;

    private final @Nullable Supplier<Engine> threadEngine;
    private volatile @Nullable LocalRank rank;
    private volatile boolean initialized;
    private volatile boolean finalized;
    private boolean allowsInitAgain;
    private int openSessions;
    private boolean leavesAtExit;

    // What the process has been given for the rank's sake.
    private volatile @Nullable JobGuard guard;
    private volatile @Nullable ExitHook exitHook;

    /** Whether a shutdown hook of the mpiJava API will call {@link #finalizeAtExit}, or tell the tools that it cannot. */
    volatile boolean finalizesAtExit;

    /** Whether the program is known to have returned, so that Finalize cannot be holding an exception up. */
    private volatile boolean programIsOver;

    /** Null unless tools were chosen. */
    private volatile @Nullable Interceptor tools;

    private RankSlot(@Nullable Supplier<Engine> threadEngine, @Nullable ThreadGroup threads, Intracomm world) {
        this.threadEngine = threadEngine;
        this.threads = threads;
        this.world = world;
    }

    static RankSlot current() {
        RankSlot own = ThreadBinding.slot();
        return own != null ? own : PROCESS;
    }

    /** Makes the calling thread a rank of its own, whose {@code Init} gets its engine from there. */
    static void giveThreadItsOwn(Supplier<Engine> engine) {
        var _ = giveThread(new RankSlot(engine, Thread.currentThread().getThreadGroup(), MPI.COMM_WORLD));
    }

    /** The same for a thread of a host program, until the binding is undone. */
    static ThreadBinding giveThreadToGuest(Supplier<Engine> engine) {
        return giveThread(new RankSlot(engine, null, new Intracomm(Comm.Predefined.WORLD)));
    }

    private static synchronized ThreadBinding giveThread(RankSlot slot) {
        hasThreadSlots = true;
        hasThreadRanks |= slot.threads != null;
        MPI.COMM_WORLD.unbind();
        MPI.COMM_SELF.unbind();
        return new ThreadBinding(slot);
    }

    /** {@return whether the calling thread has no rank, but may well be using the handles of a guest} */
    static boolean isHostThread() {
        LocalRank own = current().rank;
        return (own == null || own.isFinalized()) && Guest.isAnyPresent();
    }

    /** Spares an ordinary job the look-up of its rank. */
    private static synchronized void bindPredefined(LocalRank processRank) {
        if (!hasThreadSlots) {
            MPI.COMM_WORLD.bind(processRank.world);
            MPI.COMM_SELF.bind(processRank.self);
        }
    }

    /** {@return the advice for a thread that has no rank} */
    static synchronized String howToGetARank() {
        if (Guest.isAnyPresent() && ThreadBinding.slot() == null) {
            return "The thread \"" + Thread.currentThread().getName()
                    + "\" has neither joined a job nor been started by"
                    + " one that has. Use the job's own handles, such as Library.world(), or make the call on that thread.";
        }
        return hasThreadRanks && ThreadBinding.slot() == null
                ? "The ranks here are threads, and \"" + Thread.currentThread().getName() + "\" is neither a rank nor"
                        + " started by one. Make the call in the rank, or in a thread or pool that the rank makes."
                : "Call MPI.Init(args) first.";
    }

    /** Calls Init, with errors thrown. The program may yet call it itself, and then starts as any program does. */
    void initializeForProgram() {
        MPI.InitThread(null, MPI.THREAD_MULTIPLE);
        LocalRank started = Objects.requireNonNull(rank);
        started.world.errhandler = Errhandler.RETURN;
        started.self.errhandler = Errhandler.RETURN;
        synchronized (this) {
            allowsInitAgain = true;
        }
    }

    /** {@return the rank, from Init or the first session on} */
    @Nullable
    LocalRank rank() {
        return rank;
    }

    Interceptor tools() {
        Interceptor made = tools;
        return made != null ? made : makeTools();
    }

    private synchronized Interceptor makeTools() {
        Interceptor made = tools;
        if (made == null) {
            made = ToolHost.newTools(this);
            tools = made;
        }
        return made;
    }

    boolean isInitialized() {
        return initialized;
    }

    boolean isFinalized() {
        return finalized;
    }

    synchronized LocalRank initialize(int threadLevel) {
        if (initialized && (!allowsInitAgain || finalized)) {
            throw new MPIException(
                    "MPI.Init has already been called, and may be called only once. MPI.join and MPI.run with a Rendezvous can be used again and again.");
        }
        LocalRank started = start();
        if (allowsInitAgain) {
            allowsInitAgain = false;
            started.world.errhandler = started.initialErrhandler;
            started.self.errhandler = started.initialErrhandler;
        }
        started.threadLevel = threadLevel;
        started.mainThread = Thread.currentThread();
        if (threadEngine == null) {
            bindPredefined(started);
        } else if (started.guest != null) {
            world.bind(started.world);
        }
        initialized = true;
        return started;
    }

    /** The predefined communicators exist from Init to Finalize, whatever sessions there are. */
    void requireWorld() {
        if (!initialized || finalized) {
            throw new MPIException(
                    CallSite.methodName() + " was called " + (finalized ? "after MPI.Finalize" : "before MPI.Init")
                            + ". A session has no COMM_WORLD or COMM_SELF; use Comm.createFromGroup.");
        }
    }

    /** Leaves the job, unless a session still needs it. */
    void finalizeWorld() {
        LocalRank running = LocalRank.current();
        requireWorld();
        if (running.guest != null && running.guest.isAborted()) {
            finalized = true;
            running.guest.finishAborted();
            return;
        }
        running.clearAttributes();
        synchronized (this) {
            if (openSessions == 0) {
                leave(running);
            } else {
                RequestFuture.failSome(
                        running,
                        comm -> comm.communicator.sessionRoom() == null,
                        () -> RequestFuture.tooEarly(running, "MPI.Finalize"));
                if (threadEngine == null) {
                    MPI.COMM_WORLD.unbind();
                    MPI.COMM_SELF.unbind();
                }
            }
            finalized = true;
        }
    }

    /**
     * The rank stays in its job after its last session, until the process exits: ranks may open and close sessions at
     * different times, but must leave together.
     */
    synchronized LocalRank openSession() {
        LocalRank started = start();
        if (threadEngine == null && exitHook == null) {
            leavesAtExit = true;
            exitHook = new ExitHook(this::leaveAtExit);
        }
        openSessions++;
        return started;
    }

    synchronized boolean hasOpenSessions() {
        return openSessions > 0;
    }

    synchronized void closeSession() {
        openSessions--;
    }

    /** A rank that has left something open stays in, so that the launcher ends the job and says so. */
    private synchronized void leaveAtExit() {
        LocalRank running = rank;
        if (running != null && !running.isFinalized() && wouldLeaveAtExit()) {
            programIsOver = true;
            leave(running);
        }
    }

    /** It takes no lock, since a thread that is waiting in Finalize holds that. */
    boolean wouldLeaveAtExit() {
        return finalizesAtExit || (leavesAtExit && openSessions == 0 && initialized == finalized);
    }

    void finalizeAtExit() {
        programIsOver = true;
        MPI.Finalize();
    }

    void tellToolsOfFatalError() {
        Interceptor chosen = tools;
        if (chosen != null) {
            chosen.failing();
        }
    }

    void tellToolsOfAbort() {
        Interceptor chosen = tools;
        if (chosen != null) {
            chosen.aborted();
        }
    }

    /** Runs the program after Init, and then finalizes, unless it has. */
    void run(RankProgram program) throws Throwable {
        program.run(world);
        noteEndOfProgram();
        if (!finalized) {
            MPI.Finalize();
        }
    }

    void noteEndOfProgram() {
        programIsOver = true;
    }

    /** Ends the job for what the program has thrown, and does not return. */
    void fail(Throwable thrown) {
        LocalRank running = Objects.requireNonNull(rank);
        if (running.guest != null) {
            throw running.guest.failWith(thrown);
        } else if (threads == null) {
            Objects.requireNonNull(guard).endJob(thrown);
        } else {
            threads.uncaughtException(Thread.currentThread(), thrown);
            running.engine.bootstrap().checkRunning();
        }
    }

    void leave(LocalRank running) {
        Interceptor chosen = tools;
        if (chosen != null) {
            chosen.leaving();
        }
        if (!tryLeave(running, programIsOver ? Evidence.UNATTAINABLE : Evidence.LIKELY)) {
            running.closing.inBackground("verba-leave", () -> leaveLate(running));
        }
    }

    private void leaveLate(LocalRank running) {
        try {
            var _ = tryLeave(running, Evidence.UNATTAINABLE);
        } catch (MPIException e) {
            if (running.guest == null || !running.guest.isAborted()) {
                throw e;
            }
            running.guest.depart(); // The program has moved on, and the other ranks tell of the abort.
        }
    }

    /**
     * The ranks meet before tools finish: in a tool's own messages, no one would notice that another rank waits for this
     * one for ever. {@return false if it has given way}
     */
    private boolean tryLeave(LocalRank running, Evidence needed) {
        Interceptor chosen = tools;
        if (chosen != null && !running.isFinalized()) {
            if (!running.meet(needed)) {
                return false;
            }
            chosen.finish();
        }
        if (!running.finish(needed)) {
            return false;
        }
        if (running.isFinalized()) {
            uninstall();
            if (running.guest != null) {
                running.guest.depart();
            }
        }
        return true;
    }

    /** Takes back what the process was given. It takes no lock, since a thread that is waiting in Finalize holds that. */
    void uninstall() {
        JobGuard installed = guard;
        if (installed != null) {
            installed.remove();
            HeapReserve.giveBack();
        }
        ExitHook hook = exitHook;
        if (hook != null) {
            exitHook = null;
            hook.remove();
        }
    }

    private LocalRank start() {
        LocalRank earlier = rank;
        if (earlier != null && !earlier.isFinalized()) {
            return earlier;
        }
        OneApi.require();
        NativeAccess.require();
        LocalRank started = new LocalRank(this, threadEngine != null ? threadEngine.get() : processEngine());
        rank = started;
        JobGuard installed = guard;
        if (installed != null) {
            installed.standFor(started.lock::knowsCaller, started.engine::abort);
        }
        if (started.guest != null) {
            started.guest.arrive();
        }
        String parentPort = System.getenv(SpawnRequest.PARENT_PORT);
        if (parentPort != null && earlier == null && threadEngine == null) {
            Intercomm parents = started.world.locked(comm -> NewComms.connectToParents(comm, parentPort));
            parents.state().name = "MPI_COMM_PARENT";
            Spawns.noteConnected();
            started.parents = parents;
        }
        return started;
    }

    private Engine processEngine() {
        if (Startup.isInvited()) {
            Engine engine = Startup.acceptInvitation();
            guard = JobGuard.install(engine.bootstrap());
            return engine;
        }
        Bootstrap bootstrap = Startup.findLauncher();
        guard = JobGuard.install(bootstrap);
        HeapReserve.take(bootstrap.rank());
        return Startup.start(bootstrap);
    }
}
