package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The library on a real verbs device. All the tests share one host, and so at most one boot. */
@Timeout(value = 25, unit = TimeUnit.MINUTES)
class OverRdmaTest {
    private static final Duration SUITE_LIMIT = Duration.ofMinutes(20);
    private static final Duration JOB_LIMIT = Duration.ofMinutes(5);
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin/java").toString();

    /** Under emulation a second compiler costs more than it gains, and is not safe: see docs/softroce.md. */
    private static final String QUICK_COMPILER = "-XX:TieredStopAtLevel=1";

    private static RdmaHost host;

    @BeforeAll
    static void start(@TempDir Path spool) throws IOException {
        host = new RdmaHost(spool);
    }

    @AfterAll
    static void stop() throws Exception {
        host.stop();
    }

    @Test
    void keepsTheTransportContract() throws Exception {
        Outcome suite = runSuite("dev.verba.tests.contract");
        // The largest transfer alone is 8 MiB each way, and no packet holds more than 4 KiB.
        assertTrue(suite.packets() > 2 * (8 << 20) / 4096, suite::toString);
        assertCounted(
                suite,
                "rdma_pooled_sends",
                "rdma_pool_slabs_taken",
                "rdma_reads",
                "rdma_writes",
                "rdma_cache_hits",
                "rdma_cache_misses");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.verba.tests.process.suite", "dev.verba.hwtests.device"})
    void passesTheSuite(String testPackage) throws Exception {
        assertTrue(runSuite(testPackage).packets() > 0);
    }

    @Test
    void carriesAnMpiJob() throws Exception {
        Outcome job = runRing(List.of(), "-n", "3", "--mca", "btl", "^shm", "--mca", "mpi_show_counters", "true")
                .succeeded();
        assertEquals(Ring.SUCCESS + "\n", job.out());
        assertTrue(job.packets() > 3 * Ring.BYTES_SENT / 4096, job::toString);
        assertCounted(job, "rdma_pooled_sends", "rdma_pool_slabs_taken", "rdma_reads", "rdma_cache_hits");
        assertEquals(
                List.of(),
                job.err().lines().filter(line -> !line.contains(": counter ")).toList());
    }

    @Test
    void carriesAnOrdinaryUsersJobWithinTheLeastLockedMemory() throws Exception {
        Outcome job = runRing(
                        asOrdinaryUser(1024),
                        "-n",
                        "2",
                        "--mca",
                        "btl",
                        "self,rdma",
                        "--mca",
                        "mpi_show_counters",
                        "true")
                .succeeded();
        assertEquals(Ring.SUCCESS + "\n", job.out());
        assertTrue(job.packets() > 2 * Ring.BYTES_SENT / 4096, job::toString);
        assertEquals(0, job.counter("rdma_reads"), "messages too large to register go in frames");
    }

    @Test
    void fallsBackToTcpWithTooLittleLockedMemory() throws Exception {
        assertFellBack(
                runRing(asOrdinaryUser(64), "-n", "2", "--mca", "btl", "^shm"),
                "limit is 64 KiB",
                "needs 1024 KiB",
                "ulimit -l");
    }

    @Test
    void fallsBackToTcpWhenOneRankHasNoPort() throws Exception {
        String wrapper = "[ $PMI_RANK = 0 ] || export VERBA_MCA_btl_rdma_if_include=missing0; exec \"$@\"";
        Outcome job = runRing(
                List.of(),
                "-n",
                "2",
                "--mca",
                "btl",
                "^shm",
                "sh",
                "-c",
                wrapper,
                "sh",
                JAVA,
                "--enable-native-access=ALL-UNNAMED");
        assertFellBack(job, "rank 1", "btl_rdma_if_include names missing0");
    }

    @Test
    void failsWithTheReasonWhenNothingElseIsAllowed() throws Exception {
        Outcome job = runRing(asOrdinaryUser(64), "-n", "2", "--mca", "btl", "self,rdma");
        assertEquals(1, job.status(), job::toString);
        assertEquals("", job.out());
        assertTrue(job.err().contains("limit is 64 KiB"), job::toString);
    }

    private static void assertCounted(Outcome outcome, String... counters) {
        for (String counter : counters) {
            assertTrue(outcome.counter(counter) > 0, () -> counter + " stayed 0: " + outcome);
        }
    }

    private static void assertFellBack(Outcome job, String... reasons) {
        assertEquals(Ring.SUCCESS + "\n", job.succeeded().out());
        assertEquals(1, job.err().lines().count(), job::toString);
        assertTrue(job.err().contains("using tcp instead of rdma"), job::toString);
        assertTrue(Stream.of(reasons).allMatch(job.err()::contains), job::toString);
        // A real card may be carrying others' traffic too.
        assertTrue(!host.isGuest() || job.packets() == 0, job::toString);
    }

    /** Root may pin any amount. Its stand-in keeps one right, to read the checkout wherever that is. */
    private static List<String> asOrdinaryUser(int lockedKibibytes) {
        String script = """
                ulimit -l "$0" || exit
                [ "$(id -u)" != 0 ] || set -- setpriv --reuid 65534 --regid 65534 --clear-groups \\
                    --inh-caps +dac_read_search --ambient-caps +dac_read_search "$@"
                exec "$@"
                """;
        return List.of("sh", "-c", script, Integer.toString(lockedKibibytes));
    }

    private static Outcome runRing(List<String> prefix, String... options) throws Exception {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(List.of("env", "CLASSPATH=hw-tests/target/test-classes", "bin/mpiexec"));
        command.addAll(List.of(options));
        command.addAll(List.of(QUICK_COMPILER, Ring.class.getName()));
        return host.run(JOB_LIMIT, command);
    }

    /** Runs a package of this module, or of {@code tests}, over RDMA. */
    private static Outcome runSuite(String testPackage) throws Exception {
        String classPath = RdmaHost.CHECKOUT.resolve("tests/target/test-classes")
                + File.pathSeparator
                + System.getProperty("java.class.path");
        Outcome suite = host.run(
                SUITE_LIMIT,
                List.of(
                        JAVA,
                        "-ea",
                        "--enable-native-access=ALL-UNNAMED",
                        QUICK_COMPILER,
                        "-XX:+UseSerialGC",
                        "-Dverba.test.transports=rdma",
                        "-Dverba.checkout=" + RdmaHost.CHECKOUT,
                        "-cp",
                        classPath,
                        SuiteRunner.class.getName(),
                        testPackage));
        suite.out().lines().filter(line -> !line.contains("counter ")).forEach(System.out::println);
        return suite.succeeded();
    }
}
