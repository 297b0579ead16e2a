package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Joining a job under each kind of launcher. Hydra is Debian's package mpich, which ./check installs. */
class BootstrapTest {
    @Test
    void ranksMeetUnderOurMpiexecWithNoWarning() {
        Result result = Command.job(3, Scenario.class).arguments("exchange").run();
        assertThreeRanksMet(result);
        assertEquals("", result.err());
    }

    @Test
    @Tag("slow")
    void ranksMeetWhenAScriptStartsTheirJvms() {
        assertThreeRanksMet(scenario(Command.mpiexec("-n", 3, "env"), "exchange"));
    }

    @Test
    void ranksMeetUnderHydra() {
        assertThreeRanksMet(scenario(hydra(3), "exchange"));
    }

    @Test
    @Tag("slow")
    void anAbortUnderHydraGivesItsStatus() {
        scenario(hydra(1), "all-abort", 9).expectStatus(9);
    }

    @Test
    void plainJavaIsAJobOfOneRank() {
        Result result = scenario(Command.of(), "exchange").expectStatus(0);
        assertTrue(result.out().startsWith("0/1 [0];"), result::toString);
        assertEquals(
                "rank 0 gives up\n",
                scenario(Command.of(), "all-abort", 9).expectStatus(9).err());
    }

    @Test
    void aMissingPmixLibraryIsAnErrorRatherThanGivingLoneRanks() {
        Command pmix = Command.of()
                .variable("PMIX_RANK", 1)
                .variable("OMPI_COMM_WORLD_SIZE", 4)
                .variable("VERBA_MCA_pmix_library", "/no/libpmix.so.2");
        scenario(pmix, "exchange").expectStatus(1).expectErrorOnce("\"/no/libpmix.so.2\" cannot be loaded");
    }

    @Test
    void oneOfSeveralThatCannotJoinSaysSo() {
        Command cray = Command.of().variable("PMI_RANK", 3).variable("PMI_SIZE", 8);
        scenario(cray, "exchange").expectStatus(1).expectErrorOnce("one of several (PMI_SIZE is 8)");
    }

    @Test
    void theSecretIsOnNoCommandLine() {
        String script = "echo $VERBA_JOB_SECRET; cat /proc/$$/cmdline /proc/$PPID/cmdline";
        String[] secretAndRest =
                Command.mpiexec("-n", 1, "sh", "-c", script).run().out().split("\n", 2);
        assertEquals(64, secretAndRest[0].length());
        assertFalse(secretAndRest[1].contains(secretAndRest[0]));
    }

    private static Command hydra(int ranks) {
        return Command.of("mpiexec.hydra", "-launcher", "fork", "-iface", "lo", "-n", ranks);
    }

    private static Result scenario(Command launcher, Object... arguments) {
        return launcher.arguments(Command.JAVA)
                .arguments("--enable-native-access=ALL-UNNAMED", "-cp")
                .arguments(Checkout.classPathOf(Bootstrap.class) + ":" + Checkout.classPathOf(Scenario.class))
                .arguments(Scenario.class.getName())
                .arguments(arguments)
                .run();
    }

    private static void assertThreeRanksMet(Result result) {
        List<String> lines = result.expectStatus(0).sortedLines();
        String identity = lines.getFirst().substring(lines.getFirst().indexOf(';'));
        assertTrue(identity.matches(";[0-9a-f]{16};[0-9a-f]{64}"), identity);
        assertEquals(
                List.of("0/3 [0, 1, 2]" + identity, "1/3 [0, 1, 2]" + identity, "2/3 [0, 1, 2]" + identity), lines);
    }
}
