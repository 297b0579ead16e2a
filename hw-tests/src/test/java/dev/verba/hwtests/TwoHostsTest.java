package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.process.failures.Ordeal;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs on two hosts, started through ssh, with RDMA between them. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class TwoHostsTest {
    private static final String FIRST = RdmaHost.OTHER_HOST == null ? "guest1" : "localhost";
    private static final String SECOND = RdmaHost.OTHER_HOST == null ? "guest2" : RdmaHost.OTHER_HOST;
    private static final String ONE_EACH = "--host " + FIRST + "," + SECOND;
    private static final String ROCE = "udp dport 4791";
    private static final String GUESTS_ONLY = "It changes the firewall, which only a guest's may suffer";
    private static final int TIMED_OUT = 124;

    private static RdmaHost host;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        host = RdmaHost.firstOfTwo(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        host.stop();
    }

    @AfterEach
    void mendTheNetwork() throws Exception {
        if (host.isGuest()) {
            shell("nft flush ruleset && ip link set eth1 up");
        }
    }

    private static void shell(String command) throws Exception {
        host.run(Jobs.LIMIT, List.of("sh", "-c", command)).succeeded();
    }

    /** {@return a command that makes the first guest drop, without a word, the packets that match as they come in} */
    private static String drop(String... matches) {
        return Stream.of(matches)
                .map(match -> " add rule inet cut in iifname != lo " + match + " drop;")
                .collect(Collectors.joining(
                        "",
                        "nft 'add table inet cut; add chain inet cut in { type filter hook input priority 0; };",
                        "'"));
    }

    @Test
    void ranksShareMemoryWithinAHostAndUseRdmaBetweenThemEvenAtAnAddressThatWasFreed() throws Exception {
        String options = "--host " + FIRST + ":2," + SECOND + ":2 --mca mpi_show_counters true";
        Outcome job = host.run(Jobs.LIMIT, Jobs.mpiexec(options, Ring.class.getName(), "reuse"));
        assertEquals(Ring.success("shm", "rdma", "shm", "rdma"), job.succeeded().out());
        assertEquals(List.of(), job.notices());
        assertTrue(job.packets() > Ring.BYTES_SENT / 4096, job::toString);
        assertEquals(0, job.counter("tcp_frames_sent"), job::toString);
        // Every rank gets six direct messages. An even rank's come from the other host, and it reads them.
        for (int rank = 0; rank < 4; rank++) {
            assertEquals(rank % 2 == 0 ? 6 : 0, job.counter(rank, "rdma_reads"), job::toString);
            assertEquals(1, job.counter(rank, "rdma_cache_hits"), "only the buffer that was not freed is known again");
        }
    }

    @Test
    @DisabledIfSystemProperty(named = "verba.otherHost", matches = ".+", disabledReason = GUESTS_ONLY)
    void withRoceBlockedTheLinkFallsBackToTcpAndSaysWhy() throws Exception {
        shell(drop(ROCE));
        Jobs.assertFellBack(
                host.run(Jobs.LIMIT, Jobs.mpiexec(ONE_EACH, Ring.class.getName())),
                "no RDMA path",
                "no other pair of ports works",
                "UDP port 4791");
    }

    @Test
    void aJobWithNoLauncherUsesRdmaToo() throws Exception {
        String master = RdmaHost.OTHER_HOST == null ? FIRST : "$(hostname)";
        String rank = "WORLD_SIZE=2 MASTER_ADDR=" + master + " MASTER_PORT=29500 VERBA_SECRET=" + UUID.randomUUID()
                + " VERBA_MCA_mpi_show_counters=true " + Command.JAVA
                + " $VERBA_JAVA_OPTIONS --enable-native-access=ALL-UNNAMED -cp " + Checkout.library() + ":"
                + Checkout.classPathOf(Ring.class) + " " + Ring.class.getName();
        String both = "ssh -n " + SECOND + " RANK=1 " + rank + " & RANK=0 " + rank + " && wait $!";
        Outcome job = host.run(Jobs.LIMIT, List.of("sh", "-c", both));
        assertEquals(Ring.success("rdma", "rdma"), job.succeeded().out());
        assertTrue(job.packets() > Ring.BYTES_SENT / 4096, job::toString);
        assertEquals(0, job.counter("tcp_frames_sent"), job::toString);
    }

    @Test
    void aPeerThatIsKilledMidTransferIsNamed() throws Exception {
        // On slow hosts the link may fail before the launcher has heard of the death.
        assertEndsMidTransfer(
                ONE_EACH, "ssh -n " + SECOND + " kill -9 $1", "rank 1 was killed by signal 9|cannot reach rank 1");
    }

    /** Two seeds cut each kind of traffic once, and four cut each on its way to both places. {@code -Dverba.outages=N} runs N. */
    static IntStream outages() {
        return IntStream.range(0, Integer.getInteger("verba.outages", 2));
    }

    @ParameterizedTest
    @MethodSource("outages")
    @DisabledIfSystemProperty(named = "verba.otherHost", matches = ".+", disabledReason = GUESTS_ONLY)
    void aLinkMovesToTheOtherRailAndThenToTcpWithNothingLost(int seed) throws Exception {
        // The first cable falls silent for all but the launcher, for longer than a host may. Or the second port goes
        // down.
        String silence = drop("iifname eth0 " + ROCE, "iifname eth0 tcp dport 20000", "iifname eth0 tcp sport 20000")
                + " && sleep 8";
        String oneRail = seed % 2 == 0 ? silence : "ip link set eth1 down";
        Outage.Traffic[] kinds = Outage.Traffic.values();
        int kind = 2 * seed + seed / 2;
        List<String> command = Jobs.mpiexec(
                ONE_EACH + " --mca btl_tcp_port_min_v4 20000 --mca btl_tcp_host_timeout 6",
                Outage.class.getName(),
                "" + seed,
                kinds[kind % kinds.length].name(),
                oneRail,
                kinds[(kind + 1) % kinds.length].name(),
                drop(ROCE));
        Outcome job = host.run(Jobs.LIMIT, command);
        assertEquals(
                "all is right over rdma\nall is right over tcp\n",
                job.succeeded().out(),
                job::toString);
        List<String> moves = job.notices().stream()
                .filter(line -> !line.contains("port error"))
                .toList();
        assertEquals(2, moves.size(), job::toString);
        assertTrue(job.err().contains("from now on, from rxe" + (1 - seed % 2) + ":1"), job::toString);
    }

    /** The driver completes neither of the two sends, and the peer has nothing on the wire to notice the cut by. */
    @Test
    @DisabledIfSystemProperty(named = "verba.otherHost", matches = ".+", disabledReason = GUESTS_ONLY)
    void aLinkMovesWhenItsPortGoesDownBehindAnUnacknowledgedSend() throws Exception {
        List<String> command = Jobs.mpiexec(
                ONE_EACH + " --mca btl_rdma_if_include rxe1",
                Monologue.class.getName(),
                "sleep 3 && " + drop(ROCE),
                "ip link set eth1 down");
        Outcome job = host.run(Jobs.LIMIT, command);
        assertEquals("began over rdma\nall is right over tcp\n", job.succeeded().out(), job::toString);
    }

    @Test
    @DisabledIfSystemProperty(named = "verba.otherHost", matches = ".+", disabledReason = "It needs two equal rails")
    void eachOfTwoDevicesCarriesItsShareOfLongCalls() throws Exception {
        String options = ONE_EACH + " --mca btl_base_verbose 1 --mca btl_rdma_queue_pairs 2";
        Outcome job = host.run(Jobs.LIMIT, Jobs.mpiexec(options, Shares.class.getName()));
        assertEquals(
                3,
                job.succeeded()
                        .out()
                        .lines()
                        .filter(line -> line.matches(".*rxe0=[45]., rxe1=[45].}"))
                        .count(),
                job::toString);
        assertTrue(
                job.err().matches("(?s).*and rxe1:1 \\([^)]*NUMA node 1 at distance.*by 2 queue pairs.*"),
                job::toString);
    }

    @Test
    @DisabledIfSystemProperty(named = "verba.otherHost", matches = ".+", disabledReason = GUESTS_ONLY)
    void aPeerThatOnlyRdmaMayReachAndNoLongerDoesIsNamed() throws Exception {
        assertEndsMidTransfer(
                ONE_EACH + " --mca btl self,rdma",
                drop(ROCE),
                "cannot reach rank [01]: (on rank [01], )?RDMA to rank [01] failed: .*the path is lost");
    }

    @Test
    @DisabledIfSystemProperty(named = "verba.otherHost", matches = ".+", disabledReason = GUESTS_ONLY)
    void aPeerThatIsCutOffAltogetherIsNamed() throws Exception {
        assertEndsMidTransfer(ONE_EACH, drop(""), "cannot reach rank 1|guest2, with rank 1, was lost");
    }

    /** {@code -Dverba.kills=N} runs so many seeds. */
    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void theSurvivorsOfKilledRanksEndCleanlyWithTheRightData() throws Exception {
        String options = "--with-ft ulfm --host " + FIRST + ":2," + SECOND + ":2 --map-by node --mca btl self,rdma";
        for (int seed = 1; seed <= Integer.getInteger("verba.kills", 1); seed++) {
            Outcome job = host.run(Jobs.LIMIT, Jobs.mpiexec(options, Ordeal.class.getName(), Integer.toString(seed)));
            assertEquals(
                    Ordeal.output(seed), job.succeeded().out().lines().sorted().toList(), job::toString);
            assertEquals(Ordeal.victims(seed).size(), job.err().lines().count(), job::toString);
            assertTrue(job.packets() > (1 << 20) / 4096, job::toString);
        }
    }

    private static void assertEndsMidTransfer(String options, String mishap, String message) throws Exception {
        Outcome job = host.run(Jobs.LIMIT, Jobs.mpiexec(options, Torrent.class.getName(), mishap));
        assertEquals(Torrent.FLOWING + " over rdma\n", job.out(), job::toString);
        assertNotEquals(0, job.status(), job::toString);
        assertNotEquals(TIMED_OUT, job.status(), job::toString);
        assertTrue(Pattern.compile(message).matcher(job.err()).find(), job::toString);
        assertFalse(job.err().contains("is wrong"), job::toString);
    }
}
