package dev.verba.tests.mpj;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.verba.tests.process.Counters;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.TestedTransports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the programs in {@code resources/mpj}, which have a method for each thing that MPJ Express's users rely on. */
class HabitsTest {
    private static final List<String> SUBJECTS =
            List.of("Launch", "Types", "Messages", "ObjectArrays", "Collectives", "Communicators");
    private static final Map<String, String> EVIDENCE = Map.of("tcp", "tcp_frames_sent", "rdma", "rdma_pooled_sends");
    private static final Pattern HABIT = Pattern.compile("public static void (\\w+)");

    /** Each as its class, a hash sign and its method. */
    private static final List<String> habits = new ArrayList<>();

    @TempDir
    static Path classes;

    @BeforeAll
    static void compile() throws IOException {
        MpjHome.javac(classes, "--release", 11, "-encoding", "UTF-8", MpjHome.resource("Habits.java"))
                .arguments(SUBJECTS.stream()
                        .map(name -> MpjHome.resource(name + ".java"))
                        .toArray())
                .run()
                .expectStatus(0);
        for (String subject : SUBJECTS) {
            HABIT.matcher(Files.readString(MpjHome.resource(subject + ".java")))
                    .results()
                    .forEach(method -> habits.add(subject + "#" + method.group(1)));
        }
    }

    @TestFactory
    Stream<DynamicTest> everyHabitWorks() {
        return TestedTransports.names().flatMap(transport -> {
            Result job = run(habits, "--mca", "btl", "self," + transport, "--mca", "mpi_show_counters", "true");
            return Stream.concat(
                    habits.stream().map(habit -> dynamicTest(transport + ": " + habit, () -> expectPassed(job, habit))),
                    Stream.of(dynamicTest(transport + ": it carried the data", () -> {
                        List<Long> sent =
                                Counters.of(job.expectStatus(0), EVIDENCE.getOrDefault(transport, "eager_sends"));
                        assertEquals(4, sent.stream().filter(count -> count > 0).count(), job::toString);
                    })));
        });
    }

    /** The checker is right to stop the others. */
    @Test
    @Tag("slow")
    void correctHabitsPassTheCheckerAndTheProfiler() {
        List<String> correct = habits.stream()
                .filter(habit ->
                        !habit.matches(".*#(refuses|tolerates|unsafe|receiversOfABroadcast|packedDataIsBroadcast).*"))
                .toList();
        Result job = run(correct, "--tool", "check,profile").expectStatus(0);
        correct.forEach(habit -> expectPassed(job, habit));
    }

    private static void expectPassed(Result job, String habit) {
        for (int rank = 0; rank < 4; rank++) {
            assertTrue(
                    job.out().contains("passed " + habit.substring(habit.indexOf('#') + 1) + " " + rank),
                    job::toString);
        }
    }

    private static Result run(List<String> chosen, Object... options) {
        try {
            return MpjHome.mpjrun(Files.createTempDirectory(classes, "job"), "-np", 4, "-cp", classes)
                    .arguments(options)
                    .arguments("--timeout", 600, "Habits")
                    .arguments(chosen.toArray())
                    .timeout(Duration.ofMinutes(11))
                    .run();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
