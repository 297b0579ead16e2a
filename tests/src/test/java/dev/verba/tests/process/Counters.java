package dev.verba.tests.process;

import dev.verba.tests.support.Result;
import java.util.List;
import java.util.regex.Pattern;

/** Reads what {@code --mca mpi_show_counters true} made a job print. */
public final class Counters {
    private Counters() {}

    /** {@return the counter's value on each rank that has it} */
    public static List<Long> of(Result job, String name) {
        return Pattern.compile("counter " + name + " (\\d+)$", Pattern.MULTILINE)
                .matcher(job.err())
                .results()
                .map(match -> Long.parseLong(match.group(1)))
                .toList();
    }
}
