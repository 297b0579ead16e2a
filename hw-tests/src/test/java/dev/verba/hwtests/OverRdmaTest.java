package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The library on a real verbs device. All the tests share one host, and so at most one boot. */
@Timeout(value = 25, unit = TimeUnit.MINUTES)
class OverRdmaTest {
    private static final Duration SUITE_LIMIT = Duration.ofMinutes(20);

    private static RdmaHost host;

    @BeforeAll
    static void start(@TempDir Path spool) throws IOException {
        host = new RdmaHost(spool);
    }

    @AfterAll
    static void stop() throws Exception {
        host.stop();
    }

    @Test
    void keepsTheTransportContract() throws Exception {
        Outcome suite = runSuite("dev.verba.tests.contract");
        // The largest transfer alone is 8 MiB each way, and no packet holds more than 4 KiB.
        assertTrue(suite.packets() > 2 * (8 << 20) / 4096, suite::toString);
        for (String counter : List.of(
                "rdma_pooled_sends",
                "rdma_pool_slabs_taken",
                "rdma_reads",
                "rdma_writes",
                "rdma_cache_hits",
                "rdma_cache_misses")) {
            assertTrue(suite.counter(counter) > 0, () -> counter + " stayed 0: " + suite);
        }
    }

    @Test
    void passesTheChecksThatNeedADevice() throws Exception {
        assertTrue(runSuite("dev.verba.hwtests.device").packets() > 0);
    }

    /** Runs a package of this module, or of {@code tests}, over RDMA. */
    private static Outcome runSuite(String testPackage) throws Exception {
        String classPath = RdmaHost.CHECKOUT.resolve("tests/target/test-classes")
                + File.pathSeparator
                + System.getProperty("java.class.path");
        Outcome suite = host.run(
                SUITE_LIMIT,
                List.of(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-ea",
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1", // Under emulation the optimising compiler costs more than it gains.
                        "-XX:+UseSerialGC",
                        "-Dverba.test.transports=rdma",
                        "-Dverba.checkout=" + RdmaHost.CHECKOUT,
                        "-cp",
                        classPath,
                        SuiteRunner.class.getName(),
                        testPackage));
        suite.out().lines().filter(line -> !line.startsWith("counter ")).forEach(System.out::println);
        return suite.succeeded();
    }
}
