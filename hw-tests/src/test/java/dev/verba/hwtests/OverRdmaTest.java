package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The library on a real verbs device, within one host. */
@Timeout(value = 25, unit = TimeUnit.MINUTES)
class OverRdmaTest {
    private static final String RING = Ring.class.getName();

    private static RdmaHost host;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        host = RdmaHost.alone(folder);
    }

    @AfterAll
    static void stop() throws Exception {
        host.stop();
    }

    @Test
    void keepsTheTransportContractAndPassesTheDeviceChecksWithC2(@TempDir Path folder) throws Exception {
        Path log = folder.resolve("compiled");
        Outcome suite = Jobs.runSuiteWithC2(
                host, log, "dev.verba.tests.contract.TransportContractTest", "dev.verba.hwtests.device.DeviceChecks");
        // The largest transfer alone is 8 MiB each way, and no packet holds more than 4 KiB.
        assertTrue(suite.packets() > 2 * (8 << 20) / 4096, suite::toString);
        for (String counter : List.of(
                "rdma_pooled_sends",
                "rdma_pool_slabs_taken",
                "rdma_reads",
                "rdma_writes",
                "rdma_cache_hits",
                "rdma_cache_misses")) {
            assertTrue(suite.counter(counter) > 0, () -> counter + " stayed 0: " + suite);
        }
        List<String> byC2 = Files.readAllLines(log).stream()
                .filter(line -> line.matches(".* 4 +dev\\.verba\\.transport\\.rdma\\..*"))
                .toList();
        for (String method : List.of("::poll ", "::commit ")) {
            assertTrue(byC2.stream().anyMatch(line -> line.contains(method)), () -> method + "is not in " + byC2);
        }
    }

    @Test
    void linksJobsThatSpawnMeetAndPart() throws Exception {
        Outcome job = host.run(
                Jobs.LIMIT,
                Jobs.mpiexec("-n 1 --mca btl self,rdma", "dev.verba.tests.process.dynamic.Lineage", "rdma", "0"));
        assertEquals(
                List.of("generation 0 is content", "generation 1 is content", "generation 2 is content"),
                job.succeeded().out().lines().sorted().toList());
    }

    @Test
    void carriesAProgramInTheMpiJavaApi(@TempDir Path classes) throws Exception {
        Path sources = Checkout.path("tests/src/test/resources/mpj");
        Command.bin("mpijavac", "-d", classes, "-sourcepath", sources)
                .arguments(sources.resolve("Messages.java"), sources.resolve("ObjectArrays.java"))
                .run()
                .expectStatus(0);
        String command = "mpj/bin/mpjrun.sh -np 4 --mca btl self,rdma --mca mpi_show_counters true";
        List<String> words = new ArrayList<>(List.of(command.split(" ")));
        words.addAll(List.of("-wdir", classes.toString(), "Habits", "Messages", "ObjectArrays"));
        Outcome job = host.run(Jobs.LIMIT, words).succeeded();
        assertTrue(job.out().contains("passed unsafeSendsOfUpTo128KiBReturnBeforeTheirReceives 3"), job::toString);
        // One habit alone has each rank send 2.4 MB four times, and no packet holds more than 4 KiB.
        assertTrue(job.packets() > 16 * 2_400_000 / 4096, job::toString);
    }

    @Test
    void carriesAnOrdinaryUsersJobWithinTheLeastLockedMemory() throws Exception {
        Outcome job =
                runAsOrdinaryUser(1024, Jobs.mpiexec("-n 2 --mca btl self,rdma --mca mpi_show_counters true", RING));
        assertEquals(Ring.success("rdma", "rdma"), job.succeeded().out());
        assertTrue(job.packets() > 2 * Ring.BYTES_SENT / 4096, job::toString);
        assertEquals(0, job.counter("rdma_reads"), "messages too large to register go in frames");
        assertEquals(List.of(), job.notices());
    }

    @Test
    void fallsBackToTcpWithTooLittleLockedMemoryAtOneEndAndNoPortAtTheOther() throws Exception {
        List<String> command = Jobs.mpiexec("--mca btl ^shm -n 1", RING, ":");
        command.addAll(Jobs.section("-n 1 -Dmca.btl_rdma_if_include=missing0", RING));
        Outcome job = runAsOrdinaryUser(64, command);
        Jobs.assertFellBack(
                job, "limit is 64 KiB", "needs 1024 KiB", "ulimit -l", "rank 1", "btl_rdma_if_include names missing0");
        // A real card may be carrying others' traffic too.
        assertTrue(!host.isGuest() || job.packets() == 0, job::toString);
    }

    @Test
    void failsWithTheReasonWhenNothingElseIsAllowed() throws Exception {
        Outcome job = runAsOrdinaryUser(64, Jobs.mpiexec("-n 1 --mca btl self,rdma", RING));
        assertEquals(1, job.status(), job::toString);
        assertEquals("", job.out());
        assertTrue(job.err().contains("limit is 64 KiB"), job::toString);
    }

    @Test
    void verbaInfoShowsThePortItsGidsAndTheCostOfALowLimit() throws Exception {
        String report =
                runAsOrdinaryUser(8192, List.of("bin/verba-info")).succeeded().out();
        for (String line : List.of(
                "rdma  usable",
                "port \\S+: active, .* \\(chosen\\)",
                "GID \\d+: .* \\(chosen\\)",
                "memlock .* 8192 KiB",
                "Problem: .* above 3072 KiB .*ulimit -l unlimited.*")) {
            assertTrue(report.lines().anyMatch(each -> each.strip().matches(line)), line + " in " + report);
        }
    }

    /** Root may pin any amount. Its stand-in keeps one right, to read the checkout wherever that is. */
    private static Outcome runAsOrdinaryUser(int lockedKibibytes, List<String> command) throws Exception {
        String script = """
                ulimit -l "$0" || exit
                [ "$(id -u)" != 0 ] || set -- setpriv --reuid 65534 --regid 65534 --clear-groups \\
                    --inh-caps +dac_read_search --ambient-caps +dac_read_search "$@"
                exec "$@"
                """;
        List<String> limited = new ArrayList<>(List.of("sh", "-c", script, Integer.toString(lockedKibibytes)));
        limited.addAll(command);
        return host.run(Jobs.LIMIT, limited);
    }
}
