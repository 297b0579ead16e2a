package dev.verba.launcher.program;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramResolverTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Other.java   | package a.b; public class Named { public static void main(String[] a) {} } | a.b.Named
            Two.java     | record R() {} class Two { void main() {} }                                 | Two
            Compact.java | class Inner {} void main() {}                                              | Compact
            Heir.java    | abstract class Base { void main() {} } class Heir extends Base {}          | Heir
            Uses.java    | interface I {} class Uses implements I { static void main() {} }           | Uses
            """)
    void findsTheMainClassOfASourceFile(String name, String source, String mainClass) throws IOException {
        assertEquals(
                mainClass,
                java(Files.writeString(folder.resolve(name), source).toString()).mainClass());
        assertTrue(Files.exists(folder.resolve("classes/" + mainClass.replace('.', '/') + ".class")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            class A {}   | has a main method
            ''           | has a main method
            package ; {  | does not compile
            """)
    void refusesASourceFileThatCannotRun(String source, String expected) throws IOException {
        assertRefused(
                expected, Files.writeString(folder.resolve("A.java"), source).toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-cp lib/helper.jar", "-cp lib/*", "-p lib --add-modules helper"})
    void aSourceFileIsCompiledAgainstPathsAsItsRanksWillSeeThem(String options) throws IOException {
        Path helper = Files.createDirectories(folder.resolve("elsewhere/help")).resolve("Helper.java");
        Files.writeString(helper, "package help; public class Helper {}");
        runTool("javac", helper.toString());
        Path jar = Files.createDirectory(folder.resolve("lib")).resolve("helper.jar");
        runTool("jar", "cf", jar.toString(), "-C", folder.resolve("elsewhere").toString(), "help/Helper.class");
        Files.writeString(folder.resolve("Main.java"), "void main() { new help.Helper(); }");

        new ProgramResolver("library.jar", Map.of(), folder.resolve("classes"), folder)
                .resolve(new JavaOptions(), List.of(("java " + options + " Main.java").split(" ", -1)));
        assertTrue(Files.exists(folder.resolve("classes/Main.class")));
    }

    private static void runTool(String name, String... arguments) {
        assertEquals(0, ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments));
    }

    @Test
    void aManifestsOpeningsBecomeOptions() throws IOException {
        JavaProgram program = java(jar("Main-Class: a.B\nAdd-Opens: java.base/java.io java.base/java.nio\n"));
        assertEquals("a.B", program.mainClass());
        assertEquals(
                List.of("--add-opens=java.base/java.io=ALL-UNNAMED", "--add-opens=java.base/java.nio=ALL-UNNAMED"),
                program.options());
    }

    @Test
    void mistakesAreNamed() throws IOException {
        assertRefused("no Main-Class", jar(""));
        assertRefused(
                "as a jar",
                Files.writeString(folder.resolve("text.jar"), "text").toString());
        assertRefused("There is no file", "Absent.java");
        assertRefused("not an executable", "./absent");
        assertRefused("java needs a program", "java", "-ea");
        assertRefused("-cp needs a value", "java", "-cp");
        assertRefused("needs a module path", "java", "-m", "a/b.C");
        assertRefused("no module a on", "java", "-p", "nowhere", "-m", "a/b.C");
        assertRefused("argument file absent", "java", "@absent", "Main");
    }

    @Test
    void theLibraryComesBeforeTheUsersClassPath() {
        assertEquals("library.jar:from-variable", java("Main").classPath());
        assertEquals(
                "library.jar:mpi.jar:x",
                java("java", "--class-path=mpi.jar:x", "Main").classPath());
    }

    @Test
    void defaultsShareTheHostAndYieldToTheUser() {
        assertTrue(java("Main").command(4, 2).containsAll(List.of("-XX:+UseSerialGC", "-XX:MaxRAMPercentage=18.75")));
        List<String> roomy = java("Main").command(2, 32);
        assertTrue(roomy.contains("-XX:ParallelGCThreads=16") && !roomy.contains("-XX:+UseSerialGC"), roomy::toString);
        String chosen =
                java("java", "-XX:+UseZGC", "-Xmx1g", "Main").command(4, 2).toString();
        assertFalse(chosen.contains("Serial") || chosen.contains("MaxRAM"), chosen);
    }

    private void assertRefused(String expected, String... words) {
        String message = assertThrows(ProgramException.class, () -> java(words)).getMessage();
        assertTrue(message.contains(expected), message);
    }

    private JavaProgram java(String... words) {
        return (JavaProgram)
                new ProgramResolver("library.jar", Map.of("CLASSPATH", "from-variable"), folder.resolve("classes"))
                        .resolve(new JavaOptions(), List.of(words));
    }

    private String jar(String attributes) throws IOException {
        byte[] text = ("Manifest-Version: 1.0\n" + attributes).getBytes(StandardCharsets.UTF_8);
        Path jar = folder.resolve("app.jar");
        new JarOutputStream(Files.newOutputStream(jar), new Manifest(new ByteArrayInputStream(text))).close();
        return jar.toString();
    }
}
