package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.collective.CollectiveEngine;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Trials.Style;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Ranks die at steps that a seed draws, while the others work and while they recover. Every call that returns must have the
 * right data, all survivors must see the same decisions, and none may wait for ever. {@code -Dverba.seeds=N} runs more.
 */
class SeededDeathsTest {
    private static final int SEEDS = Integer.getInteger("verba.seeds", 40);

    /** One run. The first victim dies in the work, and the others once they have seen an error. */
    private static final class Ordeal {
        private static final int STEPS_AFTER_THE_DEATH = 2;

        private final Cluster cluster;
        private final int ranks;
        private final SplittableRandom random;
        private final int[] stepsLeft;
        private final boolean[] armed;
        private final Set<Integer> dead = new HashSet<>();
        private final Map<Integer, List<String>> histories = new HashMap<>();
        private final boolean revokes;
        private boolean onlyInPolls;

        /** @param mayOmitRevoke whether the work is collectives alone, which fail by themselves */
        Ordeal(Cluster cluster, int ranks, long seed, boolean mayOmitRevoke) {
            this.cluster = cluster.tolerant().seed(seed).sabotagedBy((rank, sink) -> {
                if (sink != null || !onlyInPolls) {
                    step(rank);
                }
            });
            this.ranks = ranks;
            random = new SplittableRandom(seed * 7919 + ranks);
            revokes = !mayOmitRevoke || random.nextInt(4) > 0;
            stepsLeft = new int[ranks];
            armed = new boolean[ranks];
            int first = victim();
            armed[first] = true;
            stepsLeft[first] = 1 + random.nextInt(1 << random.nextInt(2, 10));
            for (int more = random.nextInt(Math.min(ranks - 1, 5)); more > 0; more--) {
                stepsLeft[victim()] = 1 + random.nextInt(1 << random.nextInt(1, 8));
            }
        }

        /** The top of the tree is where a death is hardest. */
        private int victim() {
            return random.nextInt(random.nextBoolean() ? Math.min(ranks, 3) : ranks);
        }

        private void step(int rank) {
            if (armed[rank] && stepsLeft[rank] > 0 && --stepsLeft[rank] == 0) {
                dead.add(rank);
                cluster.die(rank);
            }
        }

        /** A file's steps would take the error by which a simulated rank dies for a fault of the library's. */
        Ordeal onlyInPolls() {
            onlyInPolls = true;
            return this;
        }

        void run(Consumer<Intracomm> work) {
            run(Function.identity(), Intracomm::shrink, work);
        }

        <C extends Comm> void run(Function<Intracomm, C> make, Function<C, C> shrink, Consumer<C> work) {
            cluster.run(world -> {
                int rank = world.getRank();
                boolean first = armed[rank];
                armed[rank] = false;
                C comm = make.apply(world);
                world.agree(0);
                armed[rank] = first;
                List<String> history = new ArrayList<>();
                for (int good = -1; good < STEPS_AFTER_THE_DEATH; ) {
                    if (attempt(comm, rank, work, history)) {
                        good += good < 0 ? 0 : 1;
                    } else {
                        armed[rank] = true;
                        comm = recover(comm, shrink, history);
                        good = 0;
                    }
                }
                histories.put(rank, history);
            });
            assertFalse(dead.isEmpty());
            histories.keySet().removeAll(dead);
            assertEquals(ranks - dead.size(), histories.size());
            assertEquals(1, Set.copyOf(histories.values()).size(), histories::toString);
        }

        /** {@return whether the step has succeeded everywhere} */
        private <C extends Comm> boolean attempt(C comm, int rank, Consumer<C> work, List<String> history) {
            int flag = ~(2 << rank % 31);
            try {
                work.accept(comm);
            } catch (MPIException e) {
                requireInterruption(e);
                assertTrue(
                        e.getErrorClass() == MPI.ERR_REVOKED
                                ? comm.isRevoked()
                                : comm.getFailed().getSize() > 0);
                armed[rank] = true;
                flag &= ~1;
                if (revokes) {
                    comm.revoke();
                }
            }
            boolean good;
            try {
                // Between two groups, a second agreement brings a group its own flags back.
                flag = comm.isInter() ? comm.agree(comm.agree(flag) & flag) : comm.agree(flag);
                good = (flag & 1) == 1;
            } catch (MPIException e) {
                assertEquals(MPI.ERR_PROC_FAILED, e.getErrorClass());
                flag = e.getFlag();
                good = false;
            }
            history.add(good + (comm.isInter() ? "" : " " + flag));
            return good;
        }

        private <C extends Comm> C recover(C comm, Function<C, C> shrink, List<String> history) {
            int[] known = DeadRankTest.inWorld(comm.getFailed());
            C living = shrink.apply(comm);
            Group members = living instanceof Intercomm both
                    ? Group.union(both.getGroup(), both.getRemoteGroup())
                    : living.getGroup();
            List<Integer> names =
                    IntStream.of(DeadRankTest.inWorld(members)).sorted().boxed().toList();
            assertTrue(IntStream.of(known).noneMatch(names::contains), "a rank that was known to be dead is in it");
            assertTrue(IntStream.range(0, ranks).allMatch(rank -> names.contains(rank) || dead.contains(rank)));
            history.add(names.toString());
            comm.close();
            return living;
        }
    }

    private static void requireInterruption(MPIException e) {
        if (!Set.of(MPI.ERR_PROC_FAILED, MPI.ERR_REVOKED, MPI.ERR_IN_STATUS).contains(e.getErrorClass())) {
            throw e;
        }
    }

    private static long[] seeds(int count) {
        long[] seeds = new long[count];
        Arrays.setAll(seeds, i -> Cluster.FIRST_SEED + i);
        return seeds;
    }

    /** Mostly few ranks, and now and then up to 64. */
    private static int ranksFor(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return random.nextInt(2, 1 + (random.nextInt(6) == 0 ? 64 : 9));
    }

    @Test
    void insideAgreeRevokeAndShrink() {
        for (long seed : seeds(3 * SEEDS)) {
            int ranks = seed == Cluster.FIRST_SEED ? 64 : ranksFor(seed);
            new Ordeal(Cluster.simulated(ranks), ranks, seed, false).run(_ -> {});
        }
    }

    @Test
    void amongMessagesOfEveryProtocol() {
        for (long seed : seeds(SEEDS)) {
            int ranks = Math.min(ranksFor(seed), 12);
            new Ordeal(Cluster.simulated(ranks), ranks, seed, false).run(comm -> {
                int next = (comm.getRank() + 1) % comm.getSize();
                int previous = (comm.getRank() + comm.getSize() - 1) % comm.getSize();
                for (Ints.Kind kind : List.of(Ints.Kind.ARRAY, Ints.Kind.DIRECT)) {
                    Ints sent = new Ints(kind, 300, i -> Trials.value(comm.getRank(), i));
                    Ints got = Ints.blank(kind, 300);
                    comm.sendRecv(sent.buffer, 300, MPI.INT, next, 0, got.buffer, 300, MPI.INT, MPI.ANY_SOURCE, 0);
                    got.expect("sendRecv", i -> Trials.value(previous, i));
                    comm.sendRecvReplace(sent.buffer, 300, MPI.INT, next, 1, previous, 1);
                    sent.expect("sendRecvReplace", i -> Trials.value(previous, i));
                }
            });
        }
    }

    /** {@return each collective with each algorithm that a parameter can force} */
    static Stream<Arguments> algorithms() {
        return CollectiveEngine.tunable().stream()
                .filter(param -> param.name().endsWith("_algorithm"))
                .flatMap(param -> Stream.of(param.allowed().split(", ", -1))
                        .filter(algorithm -> !algorithm.equals("auto"))
                        .map(algorithm -> Arguments.of(param.name().split("_", -1)[1], algorithm)));
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("algorithms")
    void inEveryAlgorithm(String collective, String algorithm) {
        boolean lanes = algorithm.equals("lanes");
        for (long seed : seeds(SEEDS / 10)) {
            int drawn = ranksFor(seed + algorithm.hashCode() + collective.hashCode());
            int ranks = lanes ? Math.max(6, drawn / 3 * 3) : drawn; // Its hosts must be equally large.
            Cluster cluster = Cluster.simulated(ranks)
                    .with("coll_" + collective + "_algorithm", algorithm)
                    .onHosts(rank -> lanes || algorithm.equals("host_aware") ? rank / 3 : 0);
            new Ordeal(cluster, ranks, seed, true).run(comm -> {
                Trials trials = new Trials(comm, Style.values()[(int) (seed % Style.values().length)]);
                switch (collective) {
                    case "barrier" -> trials.call("barrier");
                    case "bcast" -> trials.broadcast(41);
                    case "reduce" -> trials.reduce(41);
                    case "allreduce" -> trials.allReduce(41);
                    case "allgather" -> trials.allGather(5);
                    case "alltoall" -> trials.allToAll(3);
                    case "reducescatter" -> trials.reduceScatter(2);
                    case "scan", "exscan" -> trials.scans(41);
                    case "gather", "scatter" -> trials.gatherAndScatter(9);
                    default -> throw new AssertionError("There is no trial of " + collective);
                }
            });
        }
    }

    /** That takes in those with one algorithm, and the constructors. */
    @Tag("slow")
    @Test
    void inEveryOtherCollective() {
        for (long seed : seeds(SEEDS / 2)) {
            int ranks = Math.min(ranksFor(seed), 9);
            new Ordeal(Cluster.simulated(ranks), ranks, seed, false).run(comm -> {
                Trials trials = new Trials(comm, Style.BLOCKING);
                switch ((int) (seed % 3)) {
                    case 0 -> trials.gatherAndScatter(9);
                    case 1 -> trials.scans(9);
                    default -> {
                        comm.dup().free();
                        comm.split(comm.getRank() % 2, 0).free();
                        int[] next = {(comm.getRank() + 1) % comm.getSize()};
                        comm.createDistGraph(new int[] {comm.getRank()}, new int[] {1}, next, null, false)
                                .free();
                    }
                }
            });
        }
    }

    @Tag("slow")
    @Test
    void betweenTwoGroups() {
        for (long seed : seeds(SEEDS / 2)) {
            int ranks = 12; // No group can die out.
            new Ordeal(Cluster.simulated(ranks), ranks, seed, false)
                    .run(
                            world -> world.createIntercomm(
                                    world.split(world.getRank() % 2, 0), 0, 1 - world.getRank() % 2, 0),
                            Intercomm::shrink,
                            both -> {
                                Trials trials = new Trials(both, Style.BLOCKING, MPI.COMM_WORLD.getRank() % 2 == 0);
                                switch ((int) (seed % 6)) {
                                    case 0 -> trials.call("barrier");
                                    case 1 -> trials.broadcast(9);
                                    case 2 -> trials.reduce(9);
                                    case 3 -> trials.allReduce(9);
                                    case 4 -> trials.allGather(3);
                                    default -> trials.reduceScatter(1);
                                }
                            });
        }
    }

    @Tag("slow")
    @Test
    void inWindows() {
        for (long seed : seeds(SEEDS)) {
            int ranks = Math.min(ranksFor(seed), 6);
            new Ordeal(Cluster.simulated(ranks), ranks, seed, false).run(comm -> useWindow(comm, seed));
        }
    }

    private static void useWindow(Intracomm comm, long seed) {
        int rank = comm.getRank();
        int size = comm.getSize();
        int next = (rank + 1) % size;
        int previous = (rank + size - 1) % size;
        IntBuffer memory = MPI.newIntBuffer(200);
        try (Win win = seed % 2 == 0
                ? new Win(memory, 200, 1, MPI.INFO_NULL, comm)
                : Win.allocateShared(800, 4, MPI.INFO_NULL, comm)) {
            win.setErrhandler(MPI.ERRORS_RETURN);
            Ints sent = new Ints(Ints.Kind.DIRECT, 200, i -> Trials.value(rank, i));
            Ints got = Ints.blank(Ints.Kind.DIRECT, 200);
            win.fence(0);
            win.put(sent.buffer, 200, MPI.INT, next, 0, 200, MPI.INT);
            win.fence(MPI.MODE_NOSUCCEED);
            win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
            win.get(got.buffer, 200, MPI.INT, 0, 0, 200, MPI.INT);
            win.unlock(0);
            got.expect("get", i -> Trials.value(size - 1, i));
            win.fence(MPI.MODE_NOSUCCEED);
            win.post(comm.getGroup().incl(new int[] {previous}), 0);
            win.start(comm.getGroup().incl(new int[] {next}), 0);
            win.accumulate(sent.buffer, 200, MPI.INT, next, 0, 200, MPI.INT, MPI.SUM);
            win.complete();
            win.waitFor();
            win.lock(MPI.LOCK_SHARED, rank, 0);
            win.get(got.buffer, 200, MPI.INT, rank, 0, 200, MPI.INT);
            win.unlock(rank);
            got.expect("accumulate", i -> 2 * Trials.value(previous, i));
        }
    }

    @Tag("slow")
    @Test
    void inFiles(@TempDir Path folder) {
        for (long seed : seeds(SEEDS / 2)) {
            int ranks = Math.min(ranksFor(seed), 6);
            new Ordeal(Cluster.simulated(ranks), ranks, seed, false)
                    .onlyInPolls()
                    .run(comm -> {
                        String path =
                                folder.resolve(seed + "-" + comm.getSize()).toString();
                        try (File file = new File(comm, path, MPI.MODE_CREATE | MPI.MODE_RDWR);
                                Datatype own = Datatype.createResized(MPI.INT, 0, 4 * comm.getSize())) {
                            own.commit();
                            file.setView(4L * comm.getRank(), MPI.INT, own, "native");
                            Ints sent = new Ints(Ints.Kind.ARRAY, 50, i -> Trials.value(comm.getRank(), i));
                            Ints got = Ints.blank(Ints.Kind.ARRAY, 50);
                            file.writeAtAll(0, sent.buffer, 50, MPI.INT);
                            file.readAtAll(0, got.buffer, 50, MPI.INT);
                            got.expect("read", i -> Trials.value(comm.getRank(), i));
                        }
                    });
        }
    }

    /** A message is one frame here, and the tree has 10 levels below its root. */
    @Tag("slow")
    @Test
    void anAgreementOf1024RanksTakesTwentyRounds() {
        Cluster cluster = Cluster.simulated(1024)
                .tolerant()
                .forLongMessages()
                .with("pml_unexpected_limit", "32m")
                .seed(1);
        cluster.run(world -> assertEquals(~0xFF, world.agree(~(1 << world.getRank() % 8))));
        assertEquals(20, cluster.rounds());
    }
}
