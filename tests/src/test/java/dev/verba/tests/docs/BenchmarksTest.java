package dev.verba.tests.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class BenchmarksTest {
    @Test
    void theCommandListsTheBenchmarksThatTheManualNames() throws IOException {
        Set<String> named = new TreeSet<>();
        for (Page page : Page.all()) {
            named.addAll(find("benchmarks/run ([a-z-]+)", page.text()));
        }
        String list = Command.of(Checkout.path("benchmarks/run"))
                .run()
                .expectStatus(0)
                .out();
        assertTrue(named.contains("compare"), named::toString);
        assertEquals(named, find("(?m)^  (\\S+) +\\S", list));
    }

    @Test
    void anUnknownBenchmarkIsRefused() {
        Command.of(Checkout.path("benchmarks/run"), "Yardstick.java")
                .run()
                .expectStatus(2)
                .expectErrorOnce("There is no benchmark \"Yardstick.java\".");
    }

    @Test
    @Tag("slow")
    void aProgramRunsFromItsSourceWithTheSharedStopwatch() {
        String out = Command.mpiexec("-n", 2, "-Dbenchmark.warmUp=0")
                .arguments(Checkout.path("benchmarks/messages/Yardstick.java"), "heap", "bcast")
                .run()
                .expectStatus(0)
                .out();
        assertTrue(out.matches("bcast-4MiB \\d+\\.\\d+\n"), out);
    }

    private static Set<String> find(String regex, String text) {
        return new TreeSet<>(Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList());
    }
}
