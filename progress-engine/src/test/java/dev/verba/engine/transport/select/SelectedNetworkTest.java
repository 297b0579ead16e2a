package dev.verba.engine.transport.select;

import static dev.verba.engine.transport.TransportUnavailableException.absent;
import static dev.verba.engine.transport.TransportUnavailableException.broken;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.TransportContext;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectedNetworkTest {
    private final FakeProvider shm = new FakeProvider("shm");
    private final FakeProvider rdma = new FakeProvider("rdma");
    private final FakeProvider tcp = new FakeProvider("tcp");
    private final List<FakeProvider> providers = List.of(tcp, rdma, shm);
    private final Map<String, String> params = new HashMap<>();
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private final List<String> fetched = new CopyOnWriteArrayList<>();
    private final List<SelectedNetwork> networks = new ArrayList<>();
    private final Map<List<Integer>, LinkFailure> failures = new HashMap<>();
    private final Map<Integer, List<FakeProvider>> providersOfRank = new HashMap<>();
    private int[][] hostRanks;
    private ThreadJob job;

    /** Opens one rank for each value of btl. */
    private void open(String... btls) {
        job = new ThreadJob(btls.length);
        List<CompletableFuture<SelectedNetwork>> opening = new ArrayList<>();
        for (int rank = 0; rank < btls.length; rank++) {
            params.put("btl", btls[rank]);
            TransportContext context = new TransportContext(
                    watched(job.bootstrap(rank)), Params.of(params), new Diagnostics(rank, notices::add));
            List<FakeProvider> own = providersOfRank.getOrDefault(rank, providers);
            opening.add(CompletableFuture.supplyAsync(
                    () -> SelectedNetwork.open(context, own), task -> new Thread(task).start()));
        }
        CompletableFuture.allOf(opening.toArray(CompletableFuture<?>[]::new)).join();
        opening.forEach(network -> networks.add(network.join()));
    }

    private Bootstrap watched(Bootstrap real) {
        return (Bootstrap) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Bootstrap.class}, (_, method, arguments) -> {
                    if (method.getName().equals("get")) {
                        fetched.add(real.rank() + " of " + arguments[0]);
                    }
                    boolean placed = hostRanks != null && method.getName().equals("hostRanks");
                    try {
                        return placed ? hostRanks[real.rank()] : method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private String refusal(String... btls) {
        Throwable cause =
                assertThrows(CompletionException.class, () -> open(btls)).getCause();
        return assertInstanceOf(NoTransportException.class, cause).getMessage();
    }

    private void poll(int rank) {
        networks.get(rank).poll(new FrameSink() {
            @Override
            public void onFrame(int peer, long address, int bytes) {}

            @Override
            public void onLinkFailure(int peer, LinkFailure failure) {
                assertNull(failures.put(List.of(rank, peer), failure), "told twice");
            }
        });
    }

    /** {@return the link's transport, or the reason why there is none} Only this rank is polled. */
    private String outcome(int rank, int peer) throws InterruptedException {
        while (networks.get(rank).link(peer) == null) {
            if (failures.containsKey(List.of(rank, peer))) {
                return failures.get(List.of(rank, peer)).reason();
            }
            Thread.sleep(1);
            poll(rank);
        }
        return networks.get(rank).link(peer).transportName();
    }

    private void assertLink(String transport, int rank, int peer) throws InterruptedException {
        assertEquals(transport, outcome(rank, peer));
        assertEquals(transport, outcome(peer, rank));
    }

    private static List<String> helperThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("verba-li"))
                .toList();
    }

    @AfterEach
    void closingEndsEveryThreadAndTransport() {
        networks.forEach(SelectedNetwork::close);
        assertEquals(List.of(), helperThreads());
        providers.forEach(provider -> assertEquals(provider.opens.get(), provider.closes.get(), provider.name()));
    }

    @Test
    void aJobOnSharedMemoryTouchesNothingElse() throws Exception {
        open("", "", "");
        assertLink("self", 1, 1);
        assertLink("shm", 0, 2);
        assertEquals(List.of(), helperThreads());
        assertEquals(0, rdma.probes.get() + rdma.opens.get() + tcp.probes.get() + tcp.opens.get());
        assertEquals(List.of(), notices);
    }

    @Test
    void hostsUseShmWithinAndRdmaBetweenAndFetchOnlyTheAddressesTheyNeed() throws Exception {
        hostRanks = new int[][] {{0, 1}, {0, 1}, {2}};
        params.put("btl_tcp_if_include", "127.0.0.0/8");
        open("", "", "");
        assertEquals(List.of("0 of 1", "1 of 0"), fetched.stream().sorted().toList());
        assertLink("shm", 0, 1);
        poll(2);
        assertEquals(0, rdma.opens.get());
        assertLink("rdma", 2, 0);
        assertEquals(0, tcp.opens.get());
        assertEquals(List.of(), notices);
    }

    @Test
    void ranksWithDifferentListsUseWhatTheyShareInSilence() throws Exception {
        open("", "^shm", "tcp", "shm,tcp");
        assertLink("rdma", 0, 1);
        assertLink("tcp", 1, 2);
        assertLink("shm", 3, 0);
        assertLink("tcp", 3, 1);
        assertEquals(List.of(), notices);
    }

    @Test
    void ranksWithDifferentProvidersUseTheBestThatBothHave() throws Exception {
        FakeProvider pigeon = new FakeProvider("pigeon");
        providersOfRank.put(0, List.of(tcp, pigeon));
        providersOfRank.put(1, List.of(pigeon, rdma, tcp));
        open("", "", "");
        assertLink("pigeon", 0, 1);
        assertLink("rdma", 1, 2);
        assertLink("tcp", 2, 0);
    }

    @Test
    void withNoDeviceAnywhereTheFallbackIsSilent() throws Exception {
        rdma.failEverywhere(absent("no device"));
        open("^shm", "^shm");
        assertLink("tcp", 1, 0);
        assertEquals(List.of(), notices);
    }

    @Test
    void aRankThatAloneHasNoDeviceSaysSoOnce() throws Exception {
        rdma.openFailureOfRank = rank -> rank == 1 ? absent("no device") : null;
        open("^shm", "^shm", "^shm");
        assertLink("tcp", 0, 1);
        assertLink("tcp", 1, 2);
        assertLink("rdma", 0, 2);
        assertEquals(List.of("[verba] rank 1: using tcp instead of rdma to reach rank 0: no device"), notices);
    }

    @Test
    void aCauseThatRanksShareIsToldOnce() throws Exception {
        rdma.failEverywhere(broken("ulimit -l is 64"));
        open("^shm", "^shm", "^shm");
        assertLink("tcp", 1, 0);
        assertLink("tcp", 0, 2);
        assertLink("tcp", 2, 1);
        assertEquals(List.of("[verba] rank 0: using tcp instead of rdma to reach rank 1: ulimit -l is 64"), notices);
    }

    @Test
    void aBlockedPathFallsBackOnTheSameSocketAndLeavesRdmaUnpolled() throws Exception {
        rdma.reaches = (_, _) -> false;
        open("^shm", "^shm", "^shm");
        assertLink("tcp", 0, 1);
        assertLink("tcp", 0, 2);
        assertEquals(1, notices.size(), notices::toString);
        assertTrue(notices.getFirst().contains("no path to 10.0.0.1"), notices::toString);
        assertEquals(0, rdma.polls.get());
    }

    @Test
    void sharedMemoryThatWorksOneWayIsUsedByNeitherEnd() throws Exception {
        shm.reaches = (rank, peer) -> !(rank == 2 && peer == 0);
        open("", "", "");
        assertLink("rdma", 2, 0);
        assertLink("shm", 2, 1);
        assertEquals(
                List.of("[verba] rank 2: using rdma instead of shm to reach rank 0: cannot map the file of rank 0"),
                notices);
    }

    @Test
    void verboseSaysWhyEachBetterTransportWasPassedOver() throws Exception {
        params.put("btl_base_verbose", "1");
        rdma.failEverywhere(absent("no device"));
        open("", "^vader");
        assertLink("tcp", 0, 1);
        assertEquals(
                List.of(
                        "[verba] rank 0: link to rank 1 uses tcp, the best that works;"
                                + " not shm: on rank 1, left out by btl \"^vader\"; not rdma: no device",
                        "[verba] rank 1: link to rank 0 uses tcp, the best that works;"
                                + " not shm: left out by btl \"^vader\"; not rdma: no device"),
                notices.stream().sorted().toList());
    }

    @Test
    void rdmaAloneWithNoDeviceFailsAtOnceEvenOnOneRank() {
        rdma.failEverywhere(absent("no device"));
        assertEquals("""
                Rank 0 has no usable transport:
                  shm: left out by btl "self,rdma"
                  rdma: no device
                  tcp: left out by btl "self,rdma"
                Allow another transport with --mca btl, or leave btl unset. verba-info shows what is usable on a host.\
                """, refusal("self,rdma"));
    }

    @Test
    void selfAloneServesOneRankButNotTwo() throws Exception {
        assertTrue(refusal("self", "self").contains("cannot reach rank"));
        open("self");
        assertLink("self", 0, 0);
    }

    @Test
    void brokenSharedMemoryWithNoFallbackFailsAtOnce() {
        shm.failEverywhere(broken("/dev/shm is full"));
        assertTrue(refusal("shm", "shm").contains("shm: /dev/shm is full"));
    }

    @Test
    void withNothingInCommonBothEndsHearEveryReason() throws Exception {
        open("rdma", "tcp");
        String reason = outcome(0, 1);
        assertTrue(reason.contains("rdma: on rank 1, left out by btl \"tcp\""), reason);
        assertTrue(reason.contains("tcp: left out by btl \"rdma\""), reason);
        assertTrue(outcome(1, 0).contains("tcp: on rank 0, left out"));
        assertTrue(failures.values().stream().noneMatch(LinkFailure::peerMayBeDead));
    }

    @Test
    void aPeerThatHasGoneIsReported() throws Exception {
        open("tcp", "tcp");
        networks.get(1).close();
        assertTrue(outcome(0, 1).contains("cannot connect to"));
        assertTrue(failures.get(List.of(0, 1)).peerMayBeDead());
    }

    @Test
    void aBugOnAHelperThreadFailsTheLinkInsteadOfHangingIt() throws Exception {
        tcp.reaches = (_, _) -> {
            throw new IllegalStateException("a bug");
        };
        open("tcp", "tcp");
        assertTrue(outcome(1, 0).contains("a bug"));
    }

    /** Rank 1 calls and rank 0 answers. Neither polls. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anErrorOnAHelperThreadEndsTheJobWithItsStack(int failingRank) throws Exception {
        tcp.openFailureOfRank = rank -> {
            if (rank == failingRank) {
                throw new OutOfMemoryError("on a helper");
            }
            return null;
        };
        open("tcp", "tcp");
        assertNull(networks.get(1).link(0));
        JobAbortedError abort = assertThrows(JobAbortedError.class, () -> {
            while (true) {
                job.checkRunning();
                Thread.sleep(1);
            }
        });
        assertEquals(failingRank, abort.rank());
        for (String words : List.of("rank " + failingRank, "OutOfMemoryError: on a helper", "FakeProvider.open")) {
            assertTrue(abort.getMessage().contains(words), abort.getMessage());
        }
    }

    @Test
    void closingEndsASetUpThatIsUnderWay() throws Exception {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        tcp.reaches = (_, _) -> {
            stuck.complete(null);
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            return true;
        };
        open("tcp", "tcp");
        assertNull(networks.getFirst().link(1));
        stuck.get();
    }

    @Test
    void crossedConnectsAmongMoreRanksThanThreadsNegotiateEachLinkOnce() throws Exception {
        int ranks = 14;
        open("tcp ".repeat(ranks).split(" ", 0));
        for (int i = 0; i < ranks * ranks; i++) {
            networks.get(i % ranks).link(i / ranks);
        }
        for (int i = 0; i < ranks * ranks; i++) {
            assertEquals(i % ranks == i / ranks ? "self" : "tcp", outcome(i % ranks, i / ranks));
        }
        assertEquals(ranks * (ranks - 1), tcp.negotiations.get());
        assertEquals(Map.of(), failures);
    }

    @Test
    void probingReportsEveryTransport() {
        rdma.failEverywhere(absent("no device"));
        assertEquals(
                List.of(
                        new Availability("self", true, true, List.of("a rank's messages to itself")),
                        new Availability("rdma", true, false, List.of("no device")),
                        new Availability("tcp", false, true, List.of("tcp0"))),
                new Transports(List.of(rdma, tcp)).probeEach(Params.of(Map.of("btl", "^tcp"))));
    }
}
