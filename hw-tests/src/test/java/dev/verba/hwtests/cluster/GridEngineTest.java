package dev.verba.hwtests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.hwtests.SecondLane;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job script on Debian's Grid Engine, on two hosts that have no ssh. */
@SecondLane
class GridEngineTest {
    @Test
    void ranksFillTheGrantedSlotsAsTasksOfTheJob(@TempDir Path folder) throws IOException {
        Path gridEngine = Checkout.path("hw-tests/cluster/grid-engine");
        Command.of(gridEngine, "--fetch").timeout(Duration.ofMinutes(10)).run().expectStatus(0);
        Files.writeString(folder.resolve("job.sh"), """
                #$ -pe mpi 4 -cwd -V -j y -o out
                trap 'echo "status $?" >status' EXIT
                set -e
                echo typed | %1$s -np $NSLOTS --stdin 3 sh -c 'echo $PMI_RANK $(hostname) ${SGE_JOB_SPOOL_DIR##*/} $(cat)'
                %1$s --map-by node -n 3 -cp %2$s %3$s
                """.formatted(
                        Checkout.path("bin/mpiexec"), Checkout.classPathOf(Exchange.class), Exchange.class.getName()));
        // qsub -sync would also wait a minute for the tasks' accounts.
        Result result = Command.of(Checkout.path("hw-tests/cluster/hosts"), 2, gridEngine, "sh", "-ec")
                .arguments("qsub job.sh >&2; until [ -s status ]; do sleep 0.2; done; cat out status")
                .in(folder)
                .timeout(Duration.ofMinutes(5))
                .run()
                .expectStatus(0);
        // The master's host is either, and only the other has a task.
        boolean first = result.out().contains("0 node1 1.1");
        String master = first ? "node1" : "node2";
        String other = first ? "node2" : "node1";
        assertEquals(
                List.of(
                        "0 " + master + " 1.1",
                        "1 " + master + " 1.1",
                        "2 " + other + " 1." + other,
                        "3 " + other + " 1." + other + " typed",
                        "rank 0 on " + master + " is right",
                        "rank 1 on " + other + " is right",
                        "rank 2 on " + master + " is right",
                        "status 0"),
                result.sortedLines(),
                result::toString);
    }
}
