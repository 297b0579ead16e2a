package dev.verba.tests.launcher;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import mpi.MPI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The options of job scripts, in real jobs. Scripts stand in for ssh and srun; hw-tests has the real ones. */
class JobScriptsTest {
    @TempDir
    Path folder;

    static final class Who {
        private Who() {}

        public static void main(String[] args) {
            MPI.Init(args);
            System.out.println(MPI.COMM_WORLD.getRank() + " " + MPI.COMM_WORLD.getAttr(MPI.APPNUM) + " " + args[0]);
            MPI.Finalize();
        }
    }

    @Test
    void inAnAllocationRanksStartThroughOneSrunAHostAndSeeNoOuterServer() throws IOException {
        Path srun = Files.writeString(folder.resolve("srun"), """
                #!/bin/sh
                for word; do case $word in --nodelist=*) export SLURMD_NODENAME="${word#*=}" ;; esac; done
                echo "$SLURMD_NODENAME" >>"${0%/*}/steps"
                echo "a login script's chatter"
                while [ "$1" != /bin/sh ]; do shift; done
                exec "$@"
                """);
        Files.setPosixFilePermissions(srun, PosixFilePermissions.fromString("rwx------"));
        Result result = Command.mpiexec("-wdir", folder, "-x", "A=b=c", "--stdin", "none", "sh", "-c")
                .arguments("echo $PMI_RANK $SLURMD_NODENAME $A \"[$0][$1]\" $PMI_FD$PMIX_RANK$PWD", "", "a  '\"$b")
                .variable("PATH", folder + ":" + System.getenv("PATH"))
                .variable("SLURM_JOB_NODELIST", "n[09-10]")
                .variable("SLURM_TASKS_PER_NODE", "1,2")
                .variable("SLURMD_NODENAME", "n09")
                .variable("PMI_FD", 9)
                .variable("PMIX_RANK", 9)
                .run();
        String rest = " b=c [][a  '\"$b] " + folder.toRealPath();
        assertEquals(
                List.of("0 n09" + rest, "1 n10" + rest, "2 n10" + rest),
                result.expectStatus(0).sortedLines());
        assertEquals("n10\n", Files.readString(folder.resolve("steps")));
    }

    @Test
    void ranksAreReallyBoundAndTheirOutputIsKept() throws IOException {
        Result result = Command.mpiexec("-np", 2, "-bind-to", "hwthread", "-report-bindings")
                .arguments("--output-filename", folder + ":nocopy", "grep", "Cpus_allowed_list", "/proc/self/status")
                .run();
        assertEquals("", result.expectStatus(0).out() + result.err());
        for (int rank = 0; rank < 2; rank++) {
            String allowed = Files.readString(folder.resolve("1/rank." + rank + "/stdout"));
            assertTrue(allowed.matches("Cpus_allowed_list:\t\\d+\n"), allowed);
            String report = Files.readString(folder.resolve("1/rank." + rank + "/stderr"));
            assertTrue(report.endsWith("bound to CPUs " + allowed.replaceAll("\\D", "") + ".\n"), report);
        }
    }

    @Test
    @Tag("slow")
    void severalProgramsShareOneWorldAndOpenMpisParametersGetOneNotice() {
        Object classes = Checkout.classPathOf(Who.class);
        Result result = Command.mpiexec("--mca", "pml", "ucx", "--mca", "btl", "self", "--mca", "osc", "pt2pt")
                .arguments("-H", "localhost,localhost,localhost", "-n", 1, "-cp", classes, Who.class.getName(), "a")
                .arguments(":", "java", "-cp", classes, Who.class.getName(), "b")
                .run();
        assertEquals(List.of("0 0 a", "1 1 b", "2 1 b"), result.expectStatus(0).sortedLines());
        assertEquals(
                1, result.expectErrorOnce("no meaning here: osc.").err().lines().count(), result::toString);
    }

    @Test
    @Tag("slow")
    void theRankToDebugWaitsUntilADebuggerHasComeAndGone() throws IOException {
        try (Running job =
                Command.job(2, Who.class, "--debug-rank", 1).arguments("x").start()) {
            int port =
                    Integer.parseInt(job.awaitOutput(out -> out.endsWith("\n")).replaceAll("\\D", ""));
            try (Socket debugger = new Socket(InetAddress.getLoopbackAddress(), port)) {
                byte[] handshake = "JDWP-Handshake".getBytes(US_ASCII);
                debugger.getOutputStream().write(handshake);
                assertEquals(handshake.length + 1, debugger.getInputStream().readNBytes(handshake.length + 1).length);
            }
            Result result = job.finish().expectStatus(0);
            result.expectErrorOnce("rank 1 waits for a debugger at 127.0.0.1:" + port);
            assertTrue(result.out().contains("1 0 x\n"), result::toString);
        }
    }
}
