package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The loads of {@code benchmarks/limits/Load.java}: their data and their memory. Their times are the benchmark's to judge. */
@Tag("slow")
class LoadTest {
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void fourRanksBearEveryLoadInSmallHeaps(String transport) {
        Map<String, Double> figures = figures(Command.job(4, "limits.Load", "--mca", "btl", transport, "-Xmx64m")
                .arguments("flood", "deep", "comms", "virtual", "threads", "churn"));
        assertEquals(
                Set.of(
                        "flood_growth_mib",
                        "deep_seconds",
                        "comms_live",
                        "virtual_seconds",
                        "threads_seconds",
                        "churn_rounds"),
                figures.keySet());
        assertTrue(figures.get("flood_growth_mib") < 128, figures::toString);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aHugeArrayIsNeverCopiedWhole(String transport) {
        Map<String, Double> figures = figures(Command.job(2, "limits.Load", "--mca", "btl", transport, "-Xmx2500m")
                .arguments("huge"));
        assertTrue(figures.get("huge_over_array_mib") < 256, figures::toString);
    }

    @Test
    void sixtyFourRanksRunOnOneHost() {
        assertEquals(
                Set.of("deep_seconds"),
                figures(Command.job(64, "limits.Load").arguments("deep")).keySet());
    }

    private static Map<String, Double> figures(Command job) {
        return job.timeout(Duration.ofMinutes(4))
                .run()
                .expectStatus(0)
                .out()
                .lines()
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(words -> words[0], words -> Double.valueOf(words[1])));
    }
}
