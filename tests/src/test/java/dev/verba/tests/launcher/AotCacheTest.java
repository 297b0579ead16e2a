package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AotCacheTest {
    static final class Show {
        private Show() {}

        /** A JVM that has refused the cache shares no classes at all. */
        public static void main(String[] args) {
            boolean given = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                    .anyMatch(option -> option.startsWith("-XX:AOTCache="));
            boolean sharing = System.getProperty("java.vm.info").contains("sharing");
            System.out.println(given ? (sharing ? "used" : "refused") : "not given");
        }
    }

    @ParameterizedTest
    @CsvSource({"-Xmx1g, used", "-XX:+UseG1GC, used", "-Xmx40g, not given", "-Xshare:off, not given"})
    void ranksUseTheCacheUnlessAnOptionRulesItOut(String option, String expected) {
        Result job =
                Command.job(1, Show.class, option).variable("VERBA_AOT", "on").run();
        assertEquals(expected + "\n", job.expectStatus(0).out());
        assertEquals("", job.err());
    }
}
