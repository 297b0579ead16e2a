package dev.verba.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;

/** What a finished command did. */
public record Result(List<String> command, int status, String out, String err) {
    /** Asserts the exit status, showing all output if it differs. */
    public Result expectStatus(int expected) {
        assertEquals(expected, status, this::toString);
        return this;
    }

    /** Asserts that standard error has this text exactly once. */
    public Result expectErrorOnce(String text) {
        int count = 0;
        for (int at = err.indexOf(text); at >= 0; at = err.indexOf(text, at + 1)) {
            count++;
        }
        assertEquals(1, count, () -> "occurrences of \"" + text + "\" in the standard error of " + this);
        return this;
    }

    /** {@return the lines of standard output in sorted order, since ranks print in any} */
    public List<String> sortedLines() {
        return out.lines().sorted().toList();
    }

    @Override
    public String toString() {
        return String.join(" ", command) + "\nstatus " + status + "\n--- stdout\n" + out + "\n--- stderr\n" + err;
    }
}
