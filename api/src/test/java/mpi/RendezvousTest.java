package mpi;

import static mpi.Guests.SECRET;
import static mpi.Guests.begin;
import static mpi.Guests.expectError;
import static mpi.Guests.result;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How jobs with no launcher form, and fail to. */
class RendezvousTest {
    private static final RankFunction<Integer> SUM = world -> world.allReduce(1 << world.getRank(), MPI.SUM);

    @ParameterizedTest
    @CsvSource({"true, shm, false", "false, tcp, false", "true, tcp, true", "false, shm, true"})
    void ranksMeetOverTheTransportThatTheCodeAsksFor(boolean byAddress, String transport, String tolerant)
            throws Exception {
        IntFunction<Rendezvous> places = byAddress ? Guests.atAddress(3) : Guests.byAllGather(3);
        var ranks = begin(
                3,
                rank -> places.apply(rank).with("btl", "self," + transport).with("mpi_ft_enable", tolerant),
                world -> SUM.apply(world) + " " + world.getTransport((world.getRank() + 1) % 3));
        for (Future<String> rank : ranks) {
            assertEquals("7 " + transport, result(rank));
        }
    }

    @Test
    void theAllGatherIsCalledOnceEvenAlone() {
        AtomicInteger calls = new AtomicInteger();
        Rendezvous alone = Rendezvous.of(0, 1, own -> {
            calls.incrementAndGet();
            return new String[] {own};
        });
        assertEquals(1, MPI.call(alone, SUM));
        assertEquals(1, calls.get());
    }

    @Test
    void anAllGatherOfAnotherSizeIsRefused() {
        expectError(begin(() -> MPI.call(Rendezvous.of(0, 2, own -> new String[] {own}), SUM)), "gave 1 strings");
    }

    @Test
    void jobsThatFollowEachOtherAtOneAddressNeverMix() throws Exception {
        IntFunction<Rendezvous> places = Guests.atAddress(3);
        var ranks = IntStream.of(2, 1, 0)
                .mapToObj(rank -> begin(() -> IntStream.range(0, 10)
                        .mapToObj(job -> MPI.call(places.apply(rank), world -> world.allReduce(job + rank, MPI.SUM)))
                        .toList()))
                .toList();
        for (Future<List<Integer>> rank : ranks) {
            assertEquals(IntStream.range(0, 10).mapToObj(job -> 3 * job + 3).toList(), result(rank));
        }
    }

    @Test
    @Tag("slow")
    void everyRankThatHasComeIsToldWhoIsMissing() throws Exception {
        IntFunction<Rendezvous> places = Guests.atAddress(7);
        Future<?> root = begin(() -> MPI.call(places.apply(0), SUM));
        Future<?> hasty = begin(() -> MPI.call(places.apply(2).within(Duration.ofSeconds(3)), SUM));
        expectError(hasty, "Rank 2 cannot join", "ranks 1, 3-6 of 7 are missing");
        expectError(root, "Rank 0 cannot join", "ranks 1, 3-6 of 7 are missing");
    }

    @Test
    void aRankThatFindsNobodySaysWhere() throws Exception {
        Rendezvous place = Guests.atAddress(2).apply(1).within(Duration.ofMillis(100));
        expectError(begin(() -> MPI.call(place, SUM)), "rank 0 is missing at 127.0.0.1 port");
    }

    @Test
    void callersOfOtherJobsAreKeptOutAndDoNoHarm() throws Exception {
        int port = Guests.freePort();
        Future<Integer> root = begin(() -> MPI.call(Rendezvous.of(0, 2, "localhost", port, SECRET), SUM));
        expectError(begin(() -> MPI.call(Rendezvous.of(1, 3, "localhost", port, SECRET), SUM)), "the size 3");
        Rendezvous stranger = Rendezvous.of(1, 2, "localhost", port, "another").within(Duration.ofMillis(100));
        expectError(begin(() -> MPI.call(stranger, SUM)), "rank 0 is missing");
        Rendezvous proper = Rendezvous.of(1, 2, "localhost", port, SECRET + "\n");
        expectError(begin(() -> MPI.call(proper.with("mpi_ft_enable", "true"), SUM)), "differ in mpi_ft_enable");
        assertEquals(3, MPI.call(proper, SUM));
        assertEquals(3, result(root));
    }

    @Test
    void aRankIsTakenOnceButMayComeAgainAfterGivingUp() throws Exception {
        IntFunction<Rendezvous> places = Guests.atAddress(3);
        Future<Integer> root = begin(() -> MPI.call(places.apply(0), SUM));
        AtomicBoolean givesUp = new AtomicBoolean();
        Rendezvous twice = places.apply(1).cancelWhen(givesUp::get);
        List<CompletableFuture<String>> twins = IntStream.range(0, 2)
                .mapToObj(_ -> CompletableFuture.supplyAsync(
                        () -> assertThrows(MPIException.class, () -> MPI.call(twice, SUM))
                                .getMessage(),
                        task -> Thread.ofPlatform().daemon().start(task)))
                .toList();
        String first = (String) result(CompletableFuture.anyOf(twins.get(0), twins.get(1)));
        assertTrue(first.contains("two processes claim to be rank 1"), first);
        givesUp.set(true);
        assertTrue((result(twins.get(0)) + result(twins.get(1))).contains("cancelled"));

        Future<Integer> again = begin(() -> MPI.call(places.apply(1), SUM));
        assertEquals(7, MPI.call(places.apply(2), SUM));
        assertEquals(List.of(7, 7), List.of(result(root), result(again)));
    }

    @Test
    void aPortThatIsTakenIsNamed() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Rendezvous place = Rendezvous.of(0, 2, "127.0.0.1", taken.getLocalPort(), SECRET);
            expectError(
                    begin(() -> MPI.call(place.within(Duration.ofMillis(100)), SUM)),
                    "cannot listen on port " + taken.getLocalPort());
        }
    }

    @Test
    void aBadParameterOfOneRankFailsAll() throws Exception {
        IntFunction<Rendezvous> places = Guests.atAddress(2);
        var ranks = begin(2, rank -> places.apply(rank).with("btl_shm_eager_limit", rank == 1 ? "much" : "4k"), SUM);
        ranks.forEach(rank -> expectError(rank, "btl_shm_eager_limit cannot be \"much\""));
    }

    @Test
    void thereIsNoJobWithoutASecretOrOutsideItsSize() {
        assertThrows(IllegalArgumentException.class, () -> Rendezvous.of(0, 2, "localhost", 1, " "));
        assertThrows(IllegalArgumentException.class, () -> Rendezvous.of(2, 2, "localhost", 1, SECRET));
        assertThrows(IllegalArgumentException.class, () -> Rendezvous.of(0, 2, "localhost", 0, SECRET));
        assertFalse(Rendezvous.of(0, 2, "localhost", 1, SECRET).toString().contains(SECRET));
    }
}
