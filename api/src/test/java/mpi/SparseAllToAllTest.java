package mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.verba.engine.p2p.LinkTraffic;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An {@code allToAllv} between hosts in which most blocks are empty. */
class SparseAllToAllTest {
    private static final int RANKS = 20;
    private static final int PER_HOST = 4;
    private static final int ROOM = 3;
    private static final int[] PLACES = Ints.array(RANKS, rank -> rank * ROOM);

    private final Cluster cluster = Cluster.simulated(RANKS).seeds(2).onHosts(rank -> rank / PER_HOST);

    /** Each rank deals with the two that have its place on the next hosts. */
    private static int ring(int from, int to) {
        return Math.abs(from - to) == PER_HOST || Math.abs(from - to) == RANKS - PER_HOST ? ROOM : 0;
    }

    private static int[] row(int rank) {
        return Ints.array(RANKS * ROOM, i -> Trials.value(rank, i));
    }

    private static void exchange(Intracomm world, IntBinaryOperator sent, IntBinaryOperator room) {
        int rank = world.getRank();
        int[] received = row(rank);
        world.allToAllv(
                row(rank),
                Ints.array(RANKS, to -> sent.applyAsInt(rank, to)),
                PLACES,
                MPI.INT,
                received,
                Ints.array(RANKS, from -> room.applyAsInt(from, rank)),
                PLACES,
                MPI.INT);
        assertArrayEquals(expected(rank, sent), received);
    }

    private static int[] expected(int rank, IntBinaryOperator sent) {
        return Ints.array(
                RANKS * ROOM,
                i -> i % ROOM < sent.applyAsInt(i / ROOM, rank)
                        ? Trials.value(i / ROOM, rank * ROOM + i % ROOM)
                        : Trials.value(rank, i));
    }

    @Test
    void noLinkIsOpenedForAnEmptyBlock() {
        cluster.run(world -> {
            int rank = world.getRank();
            exchange(world, SparseAllToAllTest::ring, SparseAllToAllTest::ring);
            int[] both = row(rank);
            world.allToAllv(both, Ints.array(RANKS, other -> ring(rank, other)), PLACES, MPI.INT);
            assertArrayEquals(expected(rank, SparseAllToAllTest::ring), both);
            Set<Integer> far = LocalRank.current().messenger.traffic().stream()
                    .map(LinkTraffic::peer)
                    .filter(peer -> peer / PER_HOST != rank / PER_HOST)
                    .filter(peer -> rank % PER_HOST != 0 || peer % PER_HOST != 0 || ring(rank, peer) > 0)
                    .collect(Collectors.toSet());
            assertEquals(
                    IntStream.range(0, RANKS)
                            .filter(peer -> ring(rank, peer) > 0)
                            .boxed()
                            .collect(Collectors.toSet()),
                    far,
                    "links to other hosts, but for those between leaders");
        });
    }

    @Test
    void fewRanksOpenNoLinkEitherAndStopAskingOnceAllAreLinked() {
        int ranks = 8;
        int[] places = Ints.array(ranks, other -> other);
        Cluster.simulated(ranks).seeds(2).onHosts(rank -> rank / PER_HOST).run(world -> {
            int rank = world.getRank();
            int[] own = Ints.array(ranks, other -> Trials.value(rank, other));
            int[] opposite = Ints.array(ranks, other -> other == (rank ^ PER_HOST) ? 1 : 0);
            int[] data = own.clone();
            world.allToAllv(data, opposite, places, MPI.INT);
            assertArrayEquals(Ints.array(ranks, i -> opposite[i] > 0 ? Trials.value(i, rank) : own[i]), data);
            assertEquals(
                    Set.of(rank ^ PER_HOST),
                    LocalRank.current().messenger.traffic().stream()
                            .map(LinkTraffic::peer)
                            .filter(peer -> peer / PER_HOST != rank / PER_HOST)
                            .collect(Collectors.toSet()));
            int[] all = Ints.array(ranks, _ -> 1);
            world.iAllToAllv(own, all, places, MPI.INT, data, all, places, MPI.INT)
                    .waitFor();
            world.allToAllv(own, all, places, MPI.INT, data, all, places, MPI.INT);
            long before = Cluster.counter("eager_sends") + Cluster.counter("pipelined_sends");
            world.allToAllv(own, all, places, MPI.INT, data, all, places, MPI.INT);
            assertEquals(ranks - 1, Cluster.counter("eager_sends") + Cluster.counter("pipelined_sends") - before);
            assertArrayEquals(Ints.array(ranks, other -> Trials.value(other, rank)), data);
        });
    }

    @Test
    void aRankWhoseCallHasFailedStopsAskingWithTheOthers() {
        int[] ones = {1, 1, 1};
        int[] places = {0, 1, 2};
        Cluster.simulated(3).onHosts(rank -> rank).run(world -> {
            int rank = world.getRank();
            int[] own = Ints.array(3, other -> Trials.value(rank, other));
            int[] data = new int[3];
            Arena arena = Arena.ofConfined();
            MemorySegment closed = arena.allocateFrom(JAVA_INT, own);
            arena.close();
            assertThrows(
                    MPIException.class,
                    () -> world.allToAllv(
                            rank == 1 ? closed : own, ones, places, MPI.INT, data, ones, places, MPI.INT));
            world.allToAllv(own, ones, places, MPI.INT, data, ones, places, MPI.INT);
            assertArrayEquals(Ints.array(3, other -> Trials.value(other, rank)), data);
        });
    }

    @Test
    void aBlockMayStillBeEmptyWhereThereIsRoomForIt() {
        cluster.with("coll_allow_short_blocks", "true").run(world -> {
            exchange(world, SparseAllToAllTest::ring, (from, to) -> from == 2 && to == 13 ? ROOM : ring(from, to));
            exchange(world, SparseAllToAllTest::ring, SparseAllToAllTest::ring);
        });
    }

    @Test
    void aBlockForWhichThereIsNoRoomIsStillReported() {
        cluster.run(world -> {
            int rank = world.getRank();
            Runnable call = () -> world.allToAllv(
                    row(rank),
                    Ints.array(RANKS, to -> rank == 14 && to == 15 ? 1 : 0),
                    PLACES,
                    MPI.INT,
                    row(rank),
                    new int[RANKS],
                    PLACES,
                    MPI.INT);
            if (rank == 15) {
                assertEquals(
                        MPI.ERR_TRUNCATE,
                        assertThrows(MPIException.class, call::run).getErrorClass());
            } else {
                try {
                    call.run();
                } catch (MPIException passedOn) {
                    assertEquals(MPI.ERR_TRUNCATE, passedOn.getErrorClass());
                }
            }
        });
    }
}
