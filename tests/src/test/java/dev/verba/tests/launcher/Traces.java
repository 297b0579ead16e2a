package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.verba.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The processes and files that a job named in its output, in lines "pid N" and "file PATH". */
final class Traces {
    private Traces() {}

    static void awaitGone(Running job, String output) {
        List<String> pids = named("pid ", output);
        assertFalse(pids.isEmpty(), output);
        job.await("the job's processes to end", () -> pids.stream().noneMatch(Traces::isRunning));
        for (String file : named("file ", output)) {
            assertFalse(Files.exists(Path.of(file)), file + " is left");
        }
    }

    private static List<String> named(String kind, String output) {
        return output.lines()
                .filter(line -> line.startsWith(kind))
                .map(line -> line.substring(kind.length()))
                .toList();
    }

    /** An orphan stays a zombie in a container whose first process reaps none. */
    private static boolean isRunning(String pid) {
        try {
            return !Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
        } catch (IOException e) {
            return false;
        }
    }
}
