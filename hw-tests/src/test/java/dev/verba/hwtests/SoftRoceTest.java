package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The test bed's own command. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class SoftRoceTest {
    @TempDir
    Path folder;

    private Process start(Map<String, String> variables, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(RdmaHost.SOFTROCE));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(Files.createDirectories(folder.resolve("a, b")).toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().putAll(variables);
        return builder.start();
    }

    private Outcome finish(Process process) throws Exception {
        try {
            return new Outcome(
                    process.waitFor(),
                    Files.readString(folder.resolve("out")),
                    Files.readString(folder.resolve("err")),
                    0);
        } finally {
            process.destroy();
        }
    }

    @Test
    void runsTheCommandAsGivenInTheFirstOfTwoGuestsThatHaveSshAndRoceBetweenThem() throws Exception {
        String script = """
                hostname; pwd; printf '[%s]' "$@" "$VERBA_MCA_btl"; echo warning >&2
                ssh guest2 'hostname; cat /run/set-up'
                until ibv_rc_pingpong --gid-idx 1 --iters 10 guest2 > pingpong 2>&1; do sleep 1; done
                exit 7""";
        Map<String, String> variables = Map.of(
                "SOFTROCE_SETUP",
                        "echo ready > /run/set-up; [ $(hostname) = guest1 ] || ibv_rc_pingpong --gid-idx 1 --iters 10 &",
                "SOFTROCE_TIMEOUT", "300",
                "VERBA_MCA_btl", "^shm");
        Outcome outcome = finish(
                start(variables, "--guests", "2", "sh", "-c", script, "sh", "", "a  'b\"", "$HOME *\n", "--help"));

        Path current = folder.resolve("a, b").toRealPath();
        assertEquals(7, outcome.status(), outcome::toString);
        assertEquals("guest1\n" + current + "\n[][a  'b\"][$HOME *\n][--help][^shm]guest2\nready\n", outcome.out());
        // Only a first run talks about preparing itself.
        assertTrue(
                outcome.err().equals("warning\n") || outcome.err().matches("(?s)(softroce|verba): .*\nwarning\n"),
                outcome::toString);
        assertTrue(Files.readString(current.resolve("pingpong")).contains("10 iters"));
    }

    @Test
    void stopsAtItsTimeLimit() throws Exception {
        Outcome outcome = finish(start(Map.of("SOFTROCE_TIMEOUT", "1"), "sleep", "1000"));
        assertEquals(124, outcome.status(), outcome::toString);
        assertTrue(outcome.err().contains("SOFTROCE_TIMEOUT"), outcome::toString);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    void leavesNoProcessWhenItIsSignalled(String signal) throws Exception {
        Process process = start(Map.of("TMPDIR", folder.toString(), "SOFTROCE_TIMEOUT", "300"), "sleep", "1000");
        while (process.descendants()
                .noneMatch(child -> child.info().command().orElse("").contains("qemu-system"))) {
            assertFalse(process.waitFor(100, TimeUnit.MILLISECONDS), "it ended before a guest started");
        }
        List<ProcessHandle> children = process.descendants().toList();
        if (signal.equals("KILL")) {
            process.destroyForcibly();
        } else {
            process.destroy();
        }
        for (ProcessHandle child : children) {
            child.onExit().get(1, TimeUnit.MINUTES);
        }
    }

    @Test
    void refusesBadUsageWithoutBooting() throws Exception {
        Outcome outcome = finish(start(Map.of(), "--guests", "3", "true"));
        assertEquals(new Outcome(125, "", "softroce: --guests takes 1 or 2, not \"3\".\n", 0), outcome);
    }
}
