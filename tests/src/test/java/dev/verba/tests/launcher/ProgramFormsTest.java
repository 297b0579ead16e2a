package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way of naming a program, run from a folder with a space in its name. */
class ProgramFormsTest {
    private static final List<String> AWKWARD = List.of(
            "", "two words", "'\"", "@options", "-n", "3", "--mca", "--", "-cp", "*", "$HOME", "a\\b", "--help");

    private static Path folder;

    @BeforeAll
    static void buildPrograms(@TempDir Path temporary) throws IOException {
        folder = Files.createDirectory(temporary.resolve("my work"));
        write("helper/Helper.java", """
                package helper;
                public class Helper { public static String show(String[] args) { return String.join("|", args); } }
                """);
        write("src/app/Main.java", """
                package app;
                class First {}
                public class Main {
                    public static void main(String[] args) {
                        dev.verba.engine.bootstrap.detect.Bootstraps.detect().close();
                        System.out.println(Beside.NAME + Integer.getInteger("n") + helper.Helper.show(args));
                    }
                }
                """);
        write("src/app/Beside.java", "package app; class Beside { static String NAME = \"beside\"; }");
        write("options", "-Dn=7 # a comment\n-cp \"classes\"\n");
        write("manifest", "Main-Class: app.Main\nClass-Path: lib/helper.jar\n");
        Command.bin("mpijavac", "-d", "classes", "-cp", "src:.", "src/app/Main.java")
                .in(folder)
                .run()
                .expectStatus(0);
        Files.createDirectory(folder.resolve("lib"));
        jar("cf", folder + "/lib/helper.jar", "-C", folder + "/classes", "helper");
        jar("cfm", folder + "/app.jar", folder + "/manifest", "-C", folder + "/classes", "app");
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(
            strings = {
                "-n 1 -Dn=7 -cp lib/* src/app/Main.java",
                "-Xmx64m -Dn=7 -cp classes -np 1 --oversubscribe --allow-run-as-root app.Main",
                "-n 1 -Dn=7 app.jar",
                "-n 1 java -ea -Dn=7 -classpath classes app.Main",
                "-n 1 java -jar -Dn=7 app.jar",
                "-n 1 java @options app.Main",
                "-n 1 -x CLASSPATH=classes -Dn=7 app.Main"
            })
    @Tag("slow")
    void runsWithItsArgumentsUnchanged(String form) {
        Result result = Command.bin("mpirun", (Object[]) form.split(" ", -1))
                .arguments(AWKWARD.toArray())
                .in(folder)
                .run();
        assertEquals(
                "beside7" + String.join("|", AWKWARD) + "\n",
                result.expectStatus(0).out());
        assertEquals("", result.err());
    }

    @Test
    void aCompactSourceFileRunsAndItsClassesAreRemoved(@TempDir Path temporary) throws IOException {
        write("Compact.java", "void main() { IO.println(List.of(System.getenv(\"A\"), 1)); }");
        Result result = Command.mpiexec("-n", 2, "-x", "A=b=c", "Compact.java")
                .variable("TMPDIR", temporary)
                .in(folder)
                .run();
        assertEquals("[b=c, 1]\n[b=c, 1]\n", result.expectStatus(0).out());
        try (Stream<Path> left = Files.list(temporary)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    @Tag("slow")
    void compileErrorsAreShownOnce(@TempDir Path temporary) throws IOException {
        write("Broken.java", "void main() {\n int x = \"text\"; }");
        Command.mpiexec("-n", 4, "Broken.java")
                .variable("TMPDIR", temporary)
                .in(folder)
                .run()
                .expectStatus(1)
                .expectErrorOnce("Broken.java:2: error");
        try (Stream<Path> left = Files.list(temporary)) {
            assertEquals(List.of(), left.toList());
        }
    }

    @Test
    void aMissingClassIsReportedOnce() {
        Command.mpiexec("-n", 3, "Nowhere").in(folder).run().expectStatus(1).expectErrorOnce("no class Nowhere");
    }

    @Test
    @Tag("slow")
    void theUsersJvmOptionsBeatOurs() {
        Result result = Command.mpiexec("-n", 1, "-XX:+PrintCommandLineFlags", "-cp", "classes", "app.Main")
                .variable("JAVA_TOOL_OPTIONS", "-XX:+UseParallelGC -XX:ParallelGCThreads=3")
                .in(folder)
                .run()
                .expectStatus(0);
        assertTrue(result.out().contains("+UseParallelGC"), result::toString);
        assertTrue(result.out().contains("ParallelGCThreads=3"), result::toString);
    }

    private static void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private static void jar(String... arguments) {
        assertEquals(0, ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments));
    }
}
