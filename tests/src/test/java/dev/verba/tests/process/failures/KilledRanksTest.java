package dev.verba.tests.process.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.TestedTransports;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs that outlive real deaths. {@code -Dverba.kills=N} runs the {@link Ordeal} N times over each transport. */
@Tag("slow")
class KilledRanksTest {
    static Stream<Arguments> ordeals() {
        return TestedTransports.names()
                .flatMap(transport -> IntStream.rangeClosed(1, Integer.getInteger("verba.kills", 2))
                        .mapToObj(seed -> Arguments.of(transport, seed)));
    }

    @ParameterizedTest
    @MethodSource("ordeals")
    void theSurvivorsEndCleanlyWithTheRightData(String transport, int seed) {
        Result job = Command.job(Ordeal.RANKS, Ordeal.class, "--with-ft", "ulfm", "--mca", "btl", "self," + transport)
                .arguments(seed)
                .run()
                .expectStatus(0);
        assertEquals(Ordeal.output(seed), job.sortedLines(), job::toString);
        assertEquals(
                Ordeal.victims(seed).stream()
                        .map(KilledRanksTest::obituary)
                        .sorted()
                        .toList(),
                job.err().lines().sorted().toList());
    }

    private static String obituary(int rank) {
        return "[verba] rank " + rank
                + " was killed by signal 9 (SIGKILL, status 137), and the job goes on without it.";
    }

    @Test
    void theSolverFinishesFromItsCheckpoint() {
        Result job = Command.job(4, "ResilientHeat", "--with-ft", "ulfm")
                .arguments(0, 1)
                .in(Checkout.path(""))
                .run()
                .expectStatus(0);
        assertEquals(
                List.of(
                        "2 ranks go on from the checkpoint of step 180.",
                        "3 ranks go on from the checkpoint of step 120.",
                        "400 steps, finished on 2 ranks. The results match."),
                job.sortedLines());
    }
}
