package dev.verba.launcher.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.File;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The launcher's threads do not grow with the ranks. {@code benchmarks/run many-hosts} goes up to ten thousand. */
@Tag("slow")
class ManyRanksTest {
    @Test
    void ranksOnOtherHostsMeetAndCostTheLauncherNoThreads() {
        String host = Command.JAVA + " -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp " + Checkout.library() + ":"
                + Checkout.classPathOf(Agent.class) + ":" + Checkout.classPathOf(StandInHost.class) + " "
                + StandInHost.class.getName();
        Result result = withFewThreads(Command.mpiexec("--mca", "plm_rsh_agent", host, "--map-by", "node")
                .arguments("-H", "127.0.2.1:128,127.0.2.2:128,127.0.2.3:128", "true"));
        assertEquals(
                IntStream.range(0, 384)
                        .mapToObj(rank -> "rank " + rank + " is right")
                        .sorted()
                        .toList(),
                result.sortedLines());
    }

    @Test
    void norDoThoseOnItsOwnHostAndTheirLongLinesStayWhole() {
        Result result = withFewThreads(Command.mpiexec("--mca", "plm_rsh_agent", "sh -c 'exec $1'")
                .arguments("-H", "localhost:40,127.0.2.1:8", "sh", "-c", "sleep 1; seq -s \" $PMI_RANK,\" 20000"));
        assertEquals(48, result.out().lines().distinct().count());
        result.out().lines().forEach(line -> {
            String mark = line.substring(1, line.indexOf(',') + 1);
            assertEquals(20_000, line.split(mark, -1).length);
        });
    }

    private static Result withFewThreads(Command command) {
        AtomicInteger most = new AtomicInteger();
        try (Running job = command.start()) {
            job.await("the end", () -> {
                String[] threads = new File("/proc/" + job.handle().pid() + "/task").list();
                most.accumulateAndGet(threads == null ? 0 : threads.length, Math::max);
                return !job.handle().isAlive();
            });
            Result result = job.finish().expectStatus(0);
            assertTrue(most.get() > 5 && most.get() < 60, most + " threads");
            return result;
        }
    }
}
