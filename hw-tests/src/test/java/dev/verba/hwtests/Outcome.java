package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a command did.
 *
 * @param packets how many the RDMA devices sent while it ran, by their own count
 */
record Outcome(int status, String out, String err, long packets) {
    /** {@return the sum over ranks of one of the library's counters, from the lines that print it} */
    long counter(String name) {
        return Pattern.compile("counter .*\\b" + name + " (\\d+)$", Pattern.MULTILINE)
                .matcher(out + err)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }

    /** {@return one rank's value of a counter, which is 0 if the rank never made it} */
    long counter(int rank, String name) {
        Matcher line = Pattern.compile("rank " + rank + ": counter " + name + " (\\d+)$", Pattern.MULTILINE)
                .matcher(err);
        return line.find() ? Long.parseLong(line.group(1)) : 0;
    }

    /** {@return the lines of standard error that are not counters} */
    List<String> notices() {
        return err.lines().filter(line -> !line.contains(": counter ")).toList();
    }

    Outcome succeeded() {
        assertEquals(0, status, this::toString);
        return this;
    }

    @Override
    public String toString() {
        return "status %d, %d packets%n--- standard output%n%s--- standard error%n%s"
                .formatted(status, packets, out, err);
    }
}
