package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.BackoffIdlePolicy;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.select.SelectedNetwork;
import dev.verba.transport.rdma.strict.Rack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.simulation.Fabric;
import mpi.simulation.Scheduler;

/**
 * Runs a program on several ranks in this JVM, between Init and Finalize, with errors thrown. A failure names its rank
 * and seed; {@code -Dverba.seed=N} starts from another seed.
 */
final class Cluster {
    interface Program {
        void run(Intracomm world) throws Exception;
    }

    static final long FIRST_SEED = Long.getLong("verba.seed", 1);
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

    private final int ranks;
    private final boolean simulated;
    private final Map<String, String> params = new HashMap<>();
    private long firstSeed = FIRST_SEED;
    private int seeds = 3;
    private Fabric.Saboteur saboteur = (_, _) -> {};
    private IntUnaryOperator hostOfRank = _ -> 0;
    private int leastFragmentBytes = 1;
    private Errhandler errhandler = MPI.ERRORS_RETURN;
    private Fabric fabric;

    private Cluster(int ranks, boolean simulated) {
        this.ranks = ranks;
        this.simulated = simulated;
    }

    /** One rank at a time over a simulated network. The seed decides the order, the limits and the segment size. */
    static Cluster simulated(int ranks) {
        return new Cluster(ranks, true);
    }

    /** Ranks that really run at once, for {@link #runOn}. */
    static Cluster threaded(int ranks) {
        return new Cluster(ranks, false);
    }

    Cluster with(String parameter, String value) {
        params.put(parameter, value);
        return this;
    }

    /** Makes the ranks believe that they are on the hosts with these numbers. */
    Cluster onHosts(IntUnaryOperator placement) {
        hostOfRank = placement;
        return this;
    }

    Cluster seeds(int count) {
        seeds = count;
        return this;
    }

    /** Runs once, with that seed. */
    Cluster seed(long only) {
        firstSeed = only;
        return seeds(1);
    }

    Cluster sabotagedBy(Fabric.Saboteur chosen) {
        saboteur = chosen;
        return this;
    }

    /** Keeps fragments and segments large enough for messages of a megabyte. */
    Cluster forLongMessages() {
        leastFragmentBytes = 4096;
        return this;
    }

    /** Leaves the default error handler in place. */
    Cluster fatal() {
        errhandler = MPI.ERRORS_ARE_FATAL;
        return this;
    }

    /** Lets simulated ranks {@link #die}. */
    Cluster tolerant() {
        return with("mpi_ft_enable", "true");
    }

    /** Kills the calling rank, which is that one, as SIGKILL would. A saboteur may call it too. */
    void die(int rank) {
        fabric.kill(rank);
    }

    /** {@return how many frames, each sent after the one before had arrived, the last run has had in a row} */
    int rounds() {
        return fabric.rounds();
    }

    /** {@return a counter of the calling rank} */
    static long counter(String name) {
        return LocalRank.current().engine.diagnostics().counters().getOrDefault(name, 0L);
    }

    void run(Program program) {
        assertTrue(simulated, "Over the real transports, use @MpiTest or ThreadRanks.");
        for (long seed = firstSeed; seed < firstSeed + seeds; seed++) {
            simulate(program, seed);
        }
    }

    /** Runs threaded ranks on the strict double's cards. If one fails, the rest are ended, as a launcher would do. */
    void runOn(Rack rack, Consumer<String> notices, Program program) throws InterruptedException {
        ThreadJob job = new ThreadJob(IntStream.range(0, ranks).map(hostOfRank).toArray());
        List<Thread> threads = new CopyOnWriteArrayList<>();
        List<SelectedNetwork> networks = new CopyOnWriteArrayList<>();
        IntConsumer begin = rank -> RankSlot.giveThreadItsOwn(() -> {
            TransportContext context =
                    new TransportContext(job.bootstrap(rank), Params.of(params), new Diagnostics(rank, notices));
            threads.add(Thread.currentThread());
            SelectedNetwork network = SelectedNetwork.open(context, rack.providers(rank));
            networks.add(network);
            return new Engine(context, network, new BackoffIdlePolicy(false, () -> {
                job.checkRunning();
                return System.nanoTime();
            }));
        });
        try {
            new Run("the strict double").on(Thread.ofPlatform().daemon(), program, _ -> {}, begin, _ -> MPI.Finalize());
        } catch (AssertionError e) {
            assertThrows(JobAbortedError.class, () -> job.bootstrap(0).abort(1, "a rank failed"));
            for (Thread thread : threads) {
                do {
                    thread.interrupt(); // It may be waiting to hear from a launcher.
                } while (!thread.join(Duration.ofMillis(10)));
            }
            networks.forEach(SelectedNetwork::close);
            throw e;
        }
    }

    private void simulate(Program program, long seed) {
        SplittableRandom random = new SplittableRandom(seed * 1_000_003 + 31L * ranks + params.hashCode());
        Map<String, String> drawn = new HashMap<>();
        drawn.put(
                "coll_segment_size",
                Integer.toString(16 * leastFragmentBytes + random.nextInt(1 << random.nextInt(6, 16))));
        drawn.put("pml_unexpected_limit", Integer.toString(random.nextInt(ranks << random.nextInt(8, 17))));
        drawn.put("osc_progress_thread", "false"); // The scheduler would not control it.
        drawn.put("io_thread", "false");
        drawn.putAll(params);
        Scheduler scheduler = new Scheduler(ranks, random);
        fabric = new Fabric(ranks, leastFragmentBytes, scheduler, random);
        fabric.saboteur = saboteur;
        ThreadJob job = new ThreadJob(Ints.array(ranks, hostOfRank));
        AtomicInteger running = new AtomicInteger(ranks);
        Run run = new Run("seed " + seed + " (" + fabric + ", " + drawn + ")");
        IntConsumer begin = rank -> {
            scheduler.awaitTurn(rank);
            Bootstrap bootstrap = job.bootstrap(rank, fabric.deaths(rank));
            TransportContext context = new TransportContext(bootstrap, Params.of(drawn), diagnostics(rank));
            RankSlot.giveThreadItsOwn(() -> new Engine(context, fabric.network(rank), scheduler.idlePolicy(rank)));
        };
        // Finalize's fence would need a thread that the scheduler does not control.
        Set<Integer> gone = new HashSet<>();
        IntConsumer leave = rank -> {
            if (gone.add(rank) && running.decrementAndGet() == 0) {
                for (int other = 0; other < ranks; other++) {
                    scheduler.wake(other);
                }
            }
        };
        run.onDeath = leave.andThen(scheduler::finish);
        IntConsumer end = rank -> {
            leave.accept(rank);
            LocalRank local = LocalRank.current();
            try (var _ = local.enter()) {
                local.progress.await(() -> running.get() == 0 && local.messenger.pendingTransfers() == 0);
                local.messenger.close();
            }
            scheduler.finish(rank);
        };
        run.on(Thread.ofVirtual(), program, _ -> scheduler.stop(), begin, end);
        assertEquals(0, fabric.openRegistrations(), "registrations left open");
    }

    private static Diagnostics diagnostics(int rank) {
        return new Diagnostics(rank, System.err::println);
    }

    /** One execution of the program on every rank. */
    private final class Run {
        private final String setting;
        private final CompletableFuture<Void> outcome = new CompletableFuture<>();
        private final AtomicInteger unfinished = new AtomicInteger(ranks);
        private final List<Throwable> unwound = new ArrayList<>();

        IntConsumer onDeath;

        Run(String setting) {
            this.setting = setting;
        }

        void on(Thread.Builder threads, Program program, IntConsumer onFailure, IntConsumer begin, IntConsumer end) {
            List<Thread> started = new ArrayList<>();
            for (int i = 0; i < ranks; i++) {
                int rank = i;
                started.add(threads.name("rank-" + rank).start(() -> runRank(rank, program, onFailure, begin, end)));
            }
            try {
                outcome.get(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS);
            } catch (ExecutionException e) {
                throw (AssertionError) e.getCause();
            } catch (TimeoutException | InterruptedException e) {
                AssertionError hang = new AssertionError(ranks + " ranks did not finish with " + setting, e);
                for (Thread thread : started) {
                    Throwable stack = new Throwable(thread.getName());
                    stack.setStackTrace(thread.getStackTrace());
                    hang.addSuppressed(stack);
                }
                throw hang;
            }
            if (!unwound.isEmpty()) {
                AssertionError deadlock = new AssertionError(ranks + " ranks deadlocked with " + setting);
                unwound.forEach(deadlock::addSuppressed);
                throw deadlock;
            }
        }

        private void runRank(int rank, Program program, IntConsumer onFailure, IntConsumer begin, IntConsumer end) {
            try {
                begin.accept(rank);
                MPI.InitThread(null, MPI.THREAD_MULTIPLE);
                MPI.COMM_WORLD.setErrhandler(errhandler);
                MPI.COMM_SELF.setErrhandler(errhandler);
                program.run(MPI.COMM_WORLD);
                end.accept(rank);
            } catch (Scheduler.Killed _) {
                onDeath.accept(rank);
            } catch (Scheduler.Stopped e) {
                synchronized (unwound) {
                    unwound.add(new Throwable("rank " + rank + " was waiting", e));
                }
            } catch (Throwable e) {
                outcome.completeExceptionally(
                        new AssertionError("rank " + rank + " of " + ranks + " failed with " + setting + ": " + e, e));
                onFailure.accept(rank);
            }
            if (unfinished.decrementAndGet() == 0) {
                outcome.complete(null);
            }
        }
    }
}
