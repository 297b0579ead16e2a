package dev.verba.engine;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.Deaths;
import dev.verba.engine.bootstrap.HostProcessors;
import dev.verba.engine.collective.CollectiveEngine;
import dev.verba.engine.comm.RankServices;
import dev.verba.engine.comm.Recovery;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.group.ContextMint;
import dev.verba.engine.group.Directory;
import dev.verba.engine.membership.Closing;
import dev.verba.engine.membership.ConnectedJobs;
import dev.verba.engine.membership.DeadlockWatcher;
import dev.verba.engine.membership.JobTrouble;
import dev.verba.engine.membership.Leaving;
import dev.verba.engine.membership.ProgramView;
import dev.verba.engine.membership.Tolerance;
import dev.verba.engine.os.Libc;
import dev.verba.engine.p2p.BufferedSends;
import dev.verba.engine.p2p.Closes.Close;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.params.Param;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.BackoffIdlePolicy;
import dev.verba.engine.progress.EngineLock;
import dev.verba.engine.progress.IdlePolicy;
import dev.verba.engine.progress.Progress;
import dev.verba.engine.progress.ProgressThread;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.select.SelectedNetwork;
import org.jspecify.annotations.Nullable;

/** One rank. It shares nothing with any other, so many can live in one JVM. */
public final class Engine {
    private final TransportContext context;
    private final EngineLock lock = new EngineLock();
    private final JobTrouble trouble;
    private final Messenger messenger;
    private final Progress progress;
    private final ProgressThread progressThread;
    private final RankServices services;
    private final Directory directory;
    private final Network network;
    private final Leaving leaving;
    private final Tolerance tolerance = new Tolerance();
    private final boolean crowded;
    private @Nullable ConnectedJobs otherJobs;
    private volatile Params params;

    /** The calling thread can enter without locking, until another does. */
    public Engine(TransportContext context, Network network, IdlePolicy idlePolicy) {
        this.context = context;
        this.network = network;
        this.params = context.params();
        Bootstrap job = context.bootstrap();
        this.crowded = HostProcessors.areSaidToBeFewerThan(job.hostRanks().length);
        this.directory = new Directory(job.jobId(), job.size());
        this.trouble = new JobTrouble(context.bootstrap());
        this.progress = new Progress(lock, idlePolicy, context.diagnostics());
        this.messenger = new Messenger(
                progress, network, job.rank(), job.size(), context.params(), context.diagnostics(), trouble);
        this.progressThread = new ProgressThread(progress, trouble);
        this.services = new RankServices(
                messenger,
                progress,
                progressThread,
                job,
                context.params(),
                context.diagnostics(),
                new CollectiveEngine(
                        messenger, context.params(), context.diagnostics(), this::hostOf, this::crowdsThisHost),
                directory,
                new ContextMint(job.jobId(), job.rank(), job.size()),
                new BufferedSends(),
                new Recovery(messenger, directory, job),
                this::otherJobs);
        this.leaving = new Leaving(context, network, messenger, progress, trouble);
        if (context.params().get(Deaths.TOLERATED)) {
            outliveRanks(job.deaths());
        }
        if (context.params().get(ProgressThread.ASYNC_PROGRESS)) {
            try (var _ = lock.enter()) {
                progressThread.acquire();
            }
        }
    }

    private void outliveRanks(Deaths deaths) {
        tolerance.turnOn();
        messenger.failures().watch(network.lifeSigns());
        trouble.leaveTo(deaths, messenger.failures()::isReported, network.lifeSigns());
        deaths.watch(this::reportDeath);
    }

    private void reportDeath(int peer) {
        messenger.failures().report(peer);
        services.keepAnswering();
    }

    /** Joins the job over the real transports that the parameters allow. Every rank calls it. */
    public static Engine join(Bootstrap bootstrap, Params params, Diagnostics diagnostics) {
        Libc.load();
        TransportContext context = new TransportContext(bootstrap, params, diagnostics);
        boolean spin = !params.get(BackoffIdlePolicy.YIELD_WHEN_IDLE)
                && HostProcessors.sufficeFor(bootstrap.hostRanks().length);
        IdlePolicy idle = new BackoffIdlePolicy(spin, System::nanoTime);
        return new Engine(
                context,
                SelectedNetwork.open(context),
                bootstrap.isGuest() ? new UntilTheJobEnds(bootstrap, idle) : idle);
    }

    public Bootstrap bootstrap() {
        return context.bootstrap();
    }

    public Params params() {
        return params;
    }

    /** {@return whether {@link #set} takes it} */
    public static boolean isWritable(Param<?> param) {
        return param.equals(ProgressThread.ASYNC_PROGRESS)
                || CollectiveEngine.tunable().stream().map(Param::name).anyMatch(param.name()::equals);
    }

    /** Changes a parameter that {@link #isWritable}. The lock is held. */
    public void set(Param<?> param, String text) {
        boolean wasAsync = params.get(ProgressThread.ASYNC_PROGRESS);
        params = params.with(param, text);
        services.collectives().retune(params);
        boolean isAsync = params.get(ProgressThread.ASYNC_PROGRESS);
        if (isAsync && !wasAsync) {
            progressThread.acquire();
        } else if (wasAsync && !isAsync) {
            progressThread.release();
        }
    }

    public Diagnostics diagnostics() {
        return context.diagnostics();
    }

    public EngineLock lock() {
        return lock;
    }

    public Messenger messenger() {
        return messenger;
    }

    public Progress progress() {
        return progress;
    }

    public ProgressThread progressThread() {
        return progressThread;
    }

    public RankServices services() {
        return services;
    }

    /**
     * Ends the job, from now on, if the program waits for what cannot come.
     *
     * @param threads the rank's if it shares its JVM with other ranks, and otherwise null
     * @return what sees the program's closes through
     */
    public Closing watch(ProgramView program, @Nullable ThreadGroup threads) {
        Closing closing = new Closing(
                program,
                messenger,
                diagnostics(),
                threads,
                threads == null && !bootstrap().isGuest());
        messenger.standstill().serve(closing);
        progress.watchStalls(new DeadlockWatcher(
                program, messenger, lock, directory, bootstrap().size(), closing, threads));
        return closing;
    }

    public Tolerance tolerance() {
        return tolerance;
    }

    public Directory directory() {
        return directory;
    }

    /** {@return this rank's dealings with other jobs} The lock is held. An ordinary job never calls it. */
    public ConnectedJobs otherJobs() {
        if (otherJobs == null) {
            otherJobs = new ConnectedJobs(
                    context, network, messenger, directory, progress, trouble, tolerance, this::reportDeath);
            trouble.leaveToOtherJobs(otherJobs::linkFailed);
            leaving.include(otherJobs);
        }
        return otherJobs;
    }

    /** Has it run, on any thread, before this rank ends the job. */
    public void beforeAbort(Runnable lastWords) {
        trouble.beforeAbort(lastWords);
    }

    /** Ends the job, as {@link Bootstrap#abort} does. */
    public void abort(int status, String message) {
        trouble.abort(status, message);
    }

    /** {@return whether any other thread is waiting inside the engine} */
    public boolean hasWaiters() {
        return progress.hasWaiters();
    }

    private boolean crowdsThisHost(int peer) {
        return crowded
                && peer < bootstrap().size()
                && hostOf(peer) == hostOf(bootstrap().rank());
    }

    private int hostOf(int peer) {
        return peer < bootstrap().size()
                ? bootstrap().hostOf(peer)
                : otherJobs().hostOf(peer);
    }

    /**
     * Waits until every rank is leaving, serving peers meanwhile, and releases everything. The lock is held.
     *
     * @return false if the close has given way; call it again with another
     */
    public boolean leave(Close close) {
        progressThread.stop();
        return leaving.leave(close);
    }

    /** Waits as {@link #leave} does, and returns the same, but the ranks can still communicate afterwards. */
    public boolean meetAtFinalize(Close close) {
        return leaving.meet(close);
    }

    /** Stays in the job after {@link #meetAtFinalize}, which may then be called again. The lock is held. */
    public void stay() {
        leaving.stay();
    }

    /** Releases what {@link #leave} has not, without the other ranks. The lock is held, and no thread is waiting. */
    public void abandon() {
        progressThread.stop();
        leaving.abandon();
    }
}
