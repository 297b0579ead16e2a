package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.process.Counters;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the {@code btl} parameters do to a real job. */
class TransportChoiceTest {
    private static final String SHOW_CLASSES = "-Xlog:class+load:stdout:none";

    @Test
    void sharedMemoryLoadsNoNettyAndNoVerbs() {
        Result job = expectOver("shm", swap(SHOW_CLASSES));
        assertFalse(loaded(job, "dev.verba.transport.shm.").isEmpty(), "the log shows no classes");
        assertEquals(List.of(), loaded(job, "dev.verba.shaded.netty."));
        // ServiceLoader resolves this one interface, which a public constructor of the provider names.
        String verbs = "dev.verba.transport.rdma.verbs.";
        assertEquals(
                List.of(),
                loaded(job, verbs).stream()
                        .filter(line -> !line.startsWith(verbs + "Verbs "))
                        .toList());
    }

    @Test
    void vaderMeansSharedMemoryWhichCopiesLongMessagesOnce() {
        Result job = expectOver("shm", swap("--mca", "btl", "vader,self", "--mca", "mpi_show_counters", true));
        assertEquals(List.of(1L, 1L), Counters.of(job, "direct_sends"), job::toString);
        assertTrue(Counters.of(job, "shm_single_copies").stream().anyMatch(copies -> copies > 0), job::toString);
    }

    @Test
    void smMeansSharedMemoryWhoseSingleCopyCanBeTurnedOff() {
        Command command = swap("--mca", "btl", "self,sm", "--mca", "btl_shm_single_copy", false);
        Result job = expectOver("shm", command.variable("VERBA_MCA_mpi_show_counters", true));
        assertEquals(List.of(1L, 1L), Counters.of(job, "pipelined_sends"), job::toString);
        assertTrue(Counters.of(job, "shm_single_copies").stream().allMatch(copies -> copies == 0), job::toString);
    }

    @Test
    void verboseTellsEachLinksTransportAndWhy() {
        Result job = expectOver("tcp", swap("--mca", "btl", "^vader", "--mca", "btl_base_verbose", 1, SHOW_CLASSES));
        for (int rank = 0; rank < 2; rank++) {
            String line = "\\[verba] rank %d: link to rank %d uses tcp.*; not shm: .*btl.*; not rdma: .+"
                    .formatted(rank, 1 - rank);
            assertEquals(1, job.err().lines().filter(text -> text.matches(line)).count(), job::err);
        }
        assertFalse(
                loaded(job, "dev.verba.shaded.netty.").isEmpty(),
                "the log would not show Netty over shared memory either");
    }

    @ParameterizedTest
    @ValueSource(strings = {"self,rdma", "self,openib"})
    void demandingRdmaWithNoDeviceFailsAndSaysWhy(String btl) {
        Result job = swap("--mca", "btl", btl).run().expectStatus(1);
        assertEquals("", job.out());
        assertTrue(job.err().matches("(?s).*rdma: [^\n]*(device|libibverbs|absent_0).*"), job::toString);
    }

    private static Command swap(Object... options) {
        return RdmaDevices.hiddenFrom(Command.job(2, Swap.class, options));
    }

    private static Result expectOver(String transport, Command command) {
        Result job = command.run().expectStatus(0);
        List<String> lines =
                job.out().lines().filter(line -> line.startsWith("swapped")).toList();
        assertEquals(List.of("swapped over " + transport, "swapped over " + transport), lines, job::err);
        return job;
    }

    private static List<String> loaded(Result job, String prefix) {
        return job.out().lines().filter(line -> line.startsWith(prefix)).toList();
    }
}
