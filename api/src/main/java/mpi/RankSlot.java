package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.api.hook.Interceptor;
import dev.verba.api.hook.ToolParams;
import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.ByteOrders;
import dev.verba.engine.bootstrap.HeapReserve;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.detect.Bootstraps;
import dev.verba.engine.bootstrap.mpiexec.JobGuard;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.error.ErrorCodes;
import dev.verba.engine.p2p.Closes.Evidence;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.select.NoTransportException;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where {@link MPI}'s statics find their rank. A process has one slot; a thread may be given its own, which the threads
 * that it starts inherit, so that several ranks can run in one JVM.
 */
final class RankSlot {
    private static final RankSlot PROCESS = new RankSlot(null);
    private static final InheritableThreadLocal<@Nullable RankSlot> OF_THREAD = new InheritableThreadLocal<>();

    /** Once any thread has had its own, the predefined communicators ask the calling thread for good. */
    private static boolean hasThreadSlots;

    /** Null for the process's slot. */
    final @Nullable ThreadGroup threads;

    /** The program may use them before Init and after Finalize. */
    final ErrorCodes errorCodes = new ErrorCodes();

    private final @Nullable Supplier<Engine> threadEngine;
    private volatile @Nullable LocalRank rank;
    private volatile boolean initialized;
    private volatile boolean finalized;
    private boolean allowsInitAgain;
    private int openSessions;
    private boolean leavesAtExit;

    /** Whether the program is known to have returned, so that Finalize cannot be holding an exception up. */
    private volatile boolean programIsOver;

    /** Null unless tools were chosen. */
    private volatile @Nullable Interceptor tools;

    private RankSlot(@Nullable Supplier<Engine> threadEngine) {
        this.threadEngine = threadEngine;
        this.threads = threadEngine == null ? null : Thread.currentThread().getThreadGroup();
    }

    static RankSlot current() {
        RankSlot own = OF_THREAD.get();
        return own != null ? own : PROCESS;
    }

    /** Makes the calling thread a rank of its own, whose {@code Init} gets its engine from there. */
    static void giveThreadItsOwn(Supplier<Engine> engine) {
        synchronized (RankSlot.class) {
            hasThreadSlots = true;
            MPI.COMM_WORLD.unbind();
            MPI.COMM_SELF.unbind();
        }
        OF_THREAD.set(new RankSlot(engine));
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
        return hasThreadSlots && OF_THREAD.get() == null
                ? "The ranks here are threads, and \"" + Thread.currentThread().getName() + "\" is neither a rank nor"
                        + " started by one. Make the call in the rank, or in a thread or pool that the rank makes."
                : "Call MPI.Init(args) first.";
    }

    /** Init was called for the program, which may yet call it itself, and then starts as any program does. */
    synchronized void allowInitAgain() {
        allowsInitAgain = true;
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
            throw new MPIException("MPI.Init has already been called, and may be called only once.");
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
        if (threadEngine == null && !leavesAtExit) {
            leavesAtExit = true;
            Runtime.getRuntime().addShutdownHook(new Thread(this::leaveAtExit, "verba-exit"));
        }
        openSessions++;
        return started;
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
        return leavesAtExit && openSessions == 0 && initialized == finalized;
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
        program.run(MPI.COMM_WORLD);
        programIsOver = true;
        if (!finalized) {
            MPI.Finalize();
        }
    }

    /** Ends the job for what the program has thrown, and does not return. */
    void fail(Throwable thrown) {
        LocalRank running = Objects.requireNonNull(rank);
        if (threads == null) {
            JobGuard.endJob(running.worldRank(), running.engine::abort, thrown);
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
            running.closing.inBackground("verba-leave", () -> tryLeave(running, Evidence.UNATTAINABLE));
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
        return running.finish(needed);
    }

    private LocalRank start() {
        LocalRank earlier = rank;
        if (earlier != null && !earlier.isFinalized()) {
            return earlier;
        }
        NativeAccess.require();
        LocalRank started = new LocalRank(threadEngine != null ? threadEngine.get() : joinJob(), MPI.THREAD_MULTIPLE);
        rank = started;
        String parentPort = System.getenv(SpawnRequest.PARENT_PORT);
        if (parentPort != null && earlier == null && threadEngine == null) {
            Intercomm parents = started.world.locked(world -> NewComms.connect(world, parentPort, 0));
            parents.state().name = "MPI_COMM_PARENT";
            started.parents = parents;
        }
        return started;
    }

    private static Engine joinJob() {
        Bootstrap bootstrap;
        try {
            bootstrap = Bootstraps.detect();
        } catch (BootstrapException e) {
            throw new MPIException(MPI.ERR_OTHER, MPI.ERR_OTHER, "MPI.Init: " + e.getMessage(), e);
        }
        JobGuard.install(bootstrap);
        HeapReserve.take(bootstrap.rank());
        Diagnostics diagnostics = new Diagnostics(bootstrap.rank(), System.err::println);
        try {
            Params params = Params.load();
            List<String> warnings = params.validate();
            if (bootstrap.rank() == 0) {
                warnings.forEach(diagnostics::notice);
            }
            boolean spansHosts = ByteOrders.spansHosts(bootstrap);
            if (spansHosts) {
                ByteOrders.publish(bootstrap, ByteOrder.nativeOrder(), Environment.hostName());
            }
            ToolParams.publish(bootstrap, Hook.toolNames());
            Engine engine = Engine.join(bootstrap, params, diagnostics);
            ToolParams.requireSame(bootstrap, Hook.toolNames());
            // Joining has fenced, and has opened no link to another host yet.
            if (spansHosts) {
                ByteOrders.verify(bootstrap, ByteOrder.nativeOrder());
            }
            return engine;
        } catch (ParamException | NoTransportException e) {
            bootstrap.abort(1, "[verba] rank " + bootstrap.rank() + ": " + e.getMessage());
            throw e;
        }
    }
}
