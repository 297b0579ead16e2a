package mpi.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.TestExecutionResult.Status.ABORTED;
import static org.junit.platform.engine.TestExecutionResult.Status.SUCCESSFUL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.RankFailedException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;

/** Runs small test classes as a user's build would, and looks at what JUnit reports. */
class MpiTestTest {
    private static final ConcurrentLinkedQueue<String> LOG = new ConcurrentLinkedQueue<>();

    private record Outcome(String name, TestExecutionResult result) {}

    private static List<Outcome> run(Class<?> sample, Map<String, String> configuration) {
        LOG.clear();
        var outcomes = new ConcurrentLinkedQueue<Outcome>();
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(sample))
                .configurationParameters(configuration);
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (test.isTest() || result.getStatus() != SUCCESSFUL) {
                    outcomes.add(new Outcome(test.getDisplayName(), result));
                }
            }
        });
        return new ArrayList<>(outcomes);
    }

    private static List<String> passed(Class<?> sample, Map<String, String> configuration) {
        List<Outcome> outcomes = run(sample, configuration);
        outcomes.forEach(outcome -> assertEquals(SUCCESSFUL, outcome.result().getStatus(), outcome::toString));
        return outcomes.stream().map(Outcome::name).toList();
    }

    private static Throwable failureOf(Class<?> sample) {
        List<Outcome> outcomes = run(sample, Map.of());
        assertEquals(1, outcomes.size(), outcomes::toString);
        return outcomes.getFirst().result().getThrowable().orElseThrow();
    }

    static class Sizes {
        @BeforeEach
        void prepare() {
            LOG.add("before");
        }

        @MpiTest(
                ranks = {1, 3},
                mca = " BTL = self,tcp")
        void meet(TestInfo info, Intracomm world, @TempDir Path folder) throws IOException {
            assertSame(MPI.COMM_WORLD, world);
            Files.createFile(folder.resolve("rank" + world.getRank()));
            world.barrier();
            LOG.add(info.getDisplayName() + ", " + folder.toFile().list().length + " files, " + world.getTransport(0));
        }
    }

    @Test
    void eachNumberOfRanksIsATestWithOneSetUpAndSharedArguments() {
        assertEquals(List.of("1 rank", "3 ranks"), passed(Sizes.class, Map.of()));
        assertEquals(
                List.of(
                        "1 rank, 1 files, self",
                        "3 ranks, 3 files, self",
                        "3 ranks, 3 files, tcp",
                        "3 ranks, 3 files, tcp",
                        "before",
                        "before"),
                LOG.stream().sorted().toList());
    }

    static class Parameterized {
        @MpiTest(ranks = {1, 2})
        @ParameterizedTest(name = "{0}")
        @ValueSource(strings = {"a", "b"})
        void each(String letter, Comm world) {
            LOG.add(letter + world.getRank() + world.getSize());
        }
    }

    @Test
    void standsBesideAnotherTemplate() {
        assertEquals(List.of("a", "b"), passed(Parameterized.class, Map.of()));
        assertEquals(
                List.of("a01", "a02", "a12", "b01", "b02", "b12"),
                LOG.stream().sorted().toList());
    }

    static class AtOnce {
        private static final CyclicBarrier BOTH_JOBS = new CyclicBarrier(2 + 3);

        @MpiTest(ranks = {2, 3})
        void counts(Intracomm world) throws Exception {
            BOTH_JOBS.await(1, TimeUnit.MINUTES);
            int[] count = {1};
            MPI.COMM_WORLD.allReduce(count, 1, MPI.INT, MPI.SUM);
            assertEquals(world.getSize(), count[0]);
        }
    }

    @Test
    void jobsRunSideBySide() {
        String prefix = "junit.jupiter.execution.parallel.";
        Map<String, String> parallel = Map.of(
                prefix + "enabled", "true",
                prefix + "mode.default", "concurrent",
                prefix + "config.strategy", "fixed",
                prefix + "config.fixed.parallelism", "3");
        assertEquals(2, passed(AtOnce.class, parallel).size());
    }

    static class Asserts {
        @MpiTest(ranks = 4, timeoutSeconds = 0)
        void wrongOnTwo(Intracomm world) {
            assertEquals(0, world.getRank() == 2 ? 7 : 0);
            world.barrier();
        }
    }

    @Test
    void aFailedAssertionStaysOneAndNamesItsRank() {
        var failure = assertInstanceOf(AssertionFailedError.class, failureOf(Asserts.class));
        assertEquals("rank 2 of 4: expected: <0> but was: <7>", failure.getMessage());
        assertEquals(7, failure.getActual().getValue());
        assertEquals(0, failure.getSuppressed().length);
        assertTrue(List.of(failure.getStackTrace()).toString().contains("wrongOnTwo"));
    }

    static class Throws {
        @MpiTest
        void onOne(Intracomm world) throws IOException {
            if (world.getRank() == 1) {
                throw new IOException("no mesh");
            }
        }
    }

    @Test
    void anExceptionStaysAnError() {
        var failure = assertInstanceOf(RankFailedException.class, failureOf(Throws.class));
        assertEquals("rank 1 of 2: java.io.IOException: no mesh", failure.getMessage());
    }

    static class Assumes {
        @MpiTest(ranks = 3)
        void notOnOne(Intracomm world) {
            assumeTrue(world.getRank() != 1, "no card");
            world.barrier();
        }
    }

    @Test
    void aFailedAssumptionOnOneRankSkipsTheTest() {
        TestExecutionResult result = run(Assumes.class, Map.of()).getFirst().result();
        assertEquals(ABORTED, result.getStatus());
        assertTrue(result.getThrowable().orElseThrow().getMessage().matches("rank 1 of 3: .*no card"));
    }

    static class Hangs {
        @MpiTest(timeoutSeconds = 1)
        void forEver(Intracomm world) {
            world.recv(new int[1], 1, MPI.INT, 1 - world.getRank(), 0);
        }
    }

    static class HangsUnderJunitsTimeout extends Hangs {
        @Override
        @MpiTest
        @Timeout(1)
        void forEver(Intracomm world) {
            super.forEver(world);
        }
    }

    @Test
    void aHangShowsEveryRanksStack() {
        String stacks = "(?s)The 2 ranks .*\nrank 0:\n\tat .*\nrank 1:\n\tat .*";
        String own = failureOf(Hangs.class).getMessage();
        assertTrue(own.matches(stacks) && own.contains("within 1.0 s"), own);
        String junits =
                failureOf(HangsUnderJunitsTimeout.class).getSuppressed()[0].getMessage();
        assertTrue(junits.matches(stacks), junits);
        assertFalse(Thread.interrupted());
    }

    static class WorldInSetUp {
        @BeforeEach
        void prepare(Intracomm world) {
            LOG.add("rank " + world.getRank());
        }

        @MpiTest
        void nothing() {}
    }

    static class BadParameter {
        @MpiTest(mca = "btl")
        void nothing() {}
    }

    @Test
    void misuseIsExplained() {
        assertTrue(failureOf(WorldInSetUp.class).getMessage().contains("prepare runs once, outside the job"));
        assertTrue(failureOf(BadParameter.class).getMessage().contains("Write name=value"));
    }
}
