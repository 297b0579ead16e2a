package dev.verba.tests.embedding;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Pods;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JVMs that plain {@code java} has started, with variables as Kubernetes sets them. */
class PlainProcessesTest {
    private static final Path CLASSES = Checkout.classPathOf(Pod.class);

    private final List<Running> started = new ArrayList<>();
    private Pods pods;

    @AfterEach
    void endAll() {
        started.forEach(Running::close);
    }

    private Command pod(int rank, int size, Object... arguments) throws IOException {
        if (pods == null) {
            pods = new Pods(size, CLASSES);
        }
        return pods.command(rank, Pod.class.getName()).arguments(arguments);
    }

    private Running start(Command command) {
        started.add(command.start());
        return started.getLast();
    }

    @Test
    void plainInitJoins() throws IOException {
        Running second = start(pod(1, 2, "init"));
        assertEquals(
                "0 of 2 sum 3 by shm\n", pod(0, 2, "init").run().expectStatus(0).out());
        assertEquals("1 of 2 sum 3 by shm\n", second.finish().expectStatus(0).out());
    }

    @Test
    void plainInitNeverRunsAloneSilently() {
        Pods.java(CLASSES, Pod.class.getName())
                .arguments("init")
                .variable("RANK", 1)
                .variable("WORLD_SIZE", 2)
                .run()
                .expectStatus(1)
                .expectErrorOnce("MPI.Init: The environment lacks MASTER_ADDR, MASTER_PORT, VERBA_SECRET");
    }

    @Test
    @Tag("slow")
    void anExceptionAfterPlainInitFailsEveryProcess() throws IOException {
        Running second = start(pod(1, 2, "init-and-throw"));
        pod(0, 2, "init-and-throw").run().expectStatus(1).expectErrorOnce("rank 1: uncaught exception");
        second.finish().expectStatus(1).expectErrorOnce("on purpose");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    @Tag("slow")
    void aKilledRankIsAnExceptionAndItsReplacementJoinsTheNextJob(int victim) throws IOException {
        for (int rank = 0; rank < 3; rank++) {
            start(pod(rank, 3, "join-again"));
        }
        started.forEach(rank -> rank.awaitOutput(out -> out.contains("working")));
        started.get(victim).handle().destroyForcibly();
        started.set(victim, pod(victim, 3, "run").start());
        for (int rank = 0; rank < 3; rank++) {
            Result result = started.get(rank).finish().expectStatus(0);
            assertTrue(result.out().endsWith(rank + " of 3 sum 6 by shm\n"), result::toString);
            assertEquals(rank != victim, result.out().contains("rank " + victim + " has died"), result::toString);
            assertEquals("", result.err());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    @Tag("slow")
    void aTolerantJobOutlivesRankZeroAndAnotherButNotForAPause(String transport) throws Exception {
        for (int rank = 0; rank < 4; rank++) {
            start(pod(rank, 4, "survive", 2).variable("VERBA_MCA_btl", "self," + transport));
        }
        started.forEach(rank -> rank.awaitOutput(out -> out.contains("working")));
        long paused = started.get(3).handle().pid();
        Command.of("sh", "-c", "kill -STOP " + paused).run().expectStatus(0);
        try {
            started.get(0).handle().destroyForcibly();
            Thread.sleep(500);
            started.get(2).handle().destroyForcibly();
        } finally {
            Command.of("sh", "-c", "kill -CONT " + paused).run().expectStatus(0);
        }
        for (int rank : new int[] {1, 3}) {
            Result result = started.get(rank).finish().expectStatus(0);
            assertTrue(result.out().endsWith("survivors 10\n"), result::toString);
        }
    }
}
