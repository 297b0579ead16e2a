package dev.verba.tests.process.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import dev.verba.tests.process.cases.CaseRunner;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The cases over one transport. They share one job; if a case ends it, the rest get another. */
final class SuiteRun {
    static final int RANKS = 4;

    private static final int MAX_JOBS = 4;
    private static final int TIMED_OUT = 110;

    private final String transport;
    private final List<Result> jobs = new ArrayList<>();
    private final Map<String, String> failures = new HashMap<>();

    SuiteRun(String transport, List<String> names) {
        this.transport = transport;
        List<String> waiting = names;
        while (!waiting.isEmpty() && jobs.size() < MAX_JOBS) {
            Result job = start(waiting);
            jobs.add(job);
            waiting = waiting.stream().dropWhile(name -> passed(job, name)).toList();
            if (!waiting.isEmpty()) {
                failures.put(waiting.getFirst(), job.toString());
                waiting = waiting.subList(1, waiting.size());
            }
            if (job.status() == TIMED_OUT) {
                break;
            }
        }
        waiting.forEach(name -> failures.put(name, "It did not run, because of the failures before it."));
    }

    void expectPassed(String name) {
        if (failures.containsKey(name)) {
            fail(name + " over " + transport + ": " + failures.get(name));
        }
    }

    Result onlyJob() {
        assertEquals(1, jobs.size(), "the number of jobs that the cases needed");
        return jobs.getFirst();
    }

    private Result start(List<String> names) {
        Duration limit = Duration.ofMinutes(transport.equals("rdma") ? 15 : 3); // RDMA may be emulated.
        return Command.job(RANKS, CaseRunner.class, "-ea", "--timeout", limit.toSeconds())
                .variable("VERBA_MCA_btl", "self," + transport)
                .variable("VERBA_MCA_mpi_show_counters", true)
                .arguments(transport)
                .arguments(names.toArray())
                .timeout(limit.plusMinutes(1))
                .run();
    }

    private static boolean passed(Result job, String name) {
        List<String> lines = job.out().lines().toList();
        return IntStream.range(0, RANKS).allMatch(rank -> lines.contains(CaseRunner.passLine(name, rank)));
    }
}
