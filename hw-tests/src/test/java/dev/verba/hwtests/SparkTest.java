package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.time.Duration;
import mpi.MPI;
import org.junit.jupiter.api.Test;

/** The programs of {@code hw-tests/spark}, on real Spark with two executors. */
@SecondLane
class SparkTest {
    private static Result run(String program) {
        return Command.of(Checkout.path("hw-tests/spark/run"), program)
                .variable("VERBA_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
                .timeout(Duration.ofMinutes(15))
                .run()
                .expectStatus(0);
    }

    @Test
    void aBarrierStageTrainsAModel() {
        Result result = run("Training");
        assertTrue(result.out().matches("The tasks agree: true\nAccuracy: (9[89]|100)%\n"), result::toString);
    }

    @Test
    void aTaskThatFailsFreesTheOthersSlotForTheNextJob() {
        Result result = run("Failures");
        String outcome = ", the other gets error class " + MPI.ERR_PROC_ABORTED
                + " and ends after N ms. The next job gives [7, 7].\n";
        assertEquals(
                "When a task throws" + outcome + "When a task is killed" + outcome,
                result.out().replaceAll("\\d+ ms", "N ms"),
                result::toString);
    }
}
