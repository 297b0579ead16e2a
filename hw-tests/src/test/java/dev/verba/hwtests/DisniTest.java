package dev.verba.hwtests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Programs that are written to DiSNI's API, between two guests. One boot runs them all: see the package {@code disni}. */
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class DisniTest {
    private static final int CHECKS = 3 + 3 + 6 + 7 + 2;

    @TempDir
    Path folder;

    @Test
    void everyProgramPassesAndNothingWarns() throws Exception {
        String classPath =
                run("bin/verba-info", "--disni-classpath").succeeded().out().strip();
        compileTheManualsExample(classPath);
        Outcome programs =
                run(RdmaHost.SOFTROCE, "--guests", "2", "hw-tests/src/test/sh/disni", classPath, folder.toString());
        System.out.print(programs.out());

        List<String> lines = programs.succeeded().out().lines().toList();
        assertEquals(
                CHECKS,
                lines.stream().filter(line -> line.startsWith("passed: ")).count(),
                programs::toString);
        assertTrue(lines.contains("Hello over RDMA"), programs::toString);
        // A first run talks about preparing the test bed.
        assertTrue(programs.err().isEmpty() || programs.err().startsWith("softroce: "), programs::toString);
    }

    private void compileTheManualsExample(String classPath) throws IOException {
        Matcher block = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(RdmaHost.CHECKOUT.resolve("docs/disni.md")));
        assertTrue(block.find());
        Path source = Files.writeString(folder.resolve("Echo.java"), block.group(1));
        assertEquals(
                0, ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", classPath, source.toString()));
    }

    private Outcome run(String program, String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(RdmaHost.CHECKOUT.resolve(program).toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(RdmaHost.CHECKOUT.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().putIfAbsent("SOFTROCE_TIMEOUT", "600");
        Process process = builder.start();
        try {
            int status = process.waitFor();
            return new Outcome(
                    status, Files.readString(folder.resolve("out")), Files.readString(folder.resolve("err")), 0);
        } finally {
            process.destroy();
        }
    }
}
