package dev.verba.tests.docs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.MainAsThreads;
import dev.verba.tests.support.Pods;
import dev.verba.tests.support.Running;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import org.junit.platform.launcher.listeners.TestExecutionSummary.Failure;

/** The manual's code runs and its links lead somewhere. {@link Snippet} says how a block becomes a program. */
class DocsTest {
    private static final int RANKS = 4;

    /** One compilation; a job for each whole program or test class; and one for all the fragments. */
    @TestFactory
    List<DynamicTest> everyJavaBlockRuns(@TempDir Path folder) throws IOException {
        List<Snippet> snippets = Page.all().stream()
                .flatMap(page -> page.javaSnippets().stream())
                .filter(snippet -> !snippet.origin().startsWith("disni.md")) // It needs a device: hw-tests runs it.
                .filter(snippet -> !snippet.origin().startsWith("projects.md")) // See ProjectsTest.
                .filter(snippet -> !isSparks(snippet))
                .filter(snippet -> !snippet.code().contains("implements Tool")) // OutsideToolTest runs it.
                .toList();
        assertFalse(snippets.isEmpty(), "the manual has no Java block");
        compile(snippets, folder);
        ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, DocsTest.class.getClassLoader());
        loader.setDefaultAssertionStatus(true);

        List<DynamicTest> tests = new ArrayList<>();
        List<String> fragments = new ArrayList<>();
        for (Snippet snippet : snippets) {
            if (snippet.isTestClass()) {
                tests.add(dynamicTest(snippet.origin(), () -> runTests(loader.loadClass(snippet.className()))));
            } else if (snippet.code().contains("Rendezvous.fromEnvironment")) {
                tests.add(dynamicTest(snippet.origin(), () -> runWithNoLauncher(folder, snippet.className())));
            } else if (snippet.isProgram() && snippet.suitsThreads()) {
                tests.add(dynamicTest(
                        snippet.origin(), () -> MainAsThreads.run(RANKS, loader.loadClass(snippet.className()))));
            } else if (snippet.isProgram()) {
                tests.add(dynamicTest(snippet.origin(), () -> run(folder, snippet.className(), List.of())));
            } else {
                fragments.add(snippet.className());
            }
        }
        if (!fragments.isEmpty()) {
            tests.add(dynamicTest("fragments " + fragments, () -> run(folder, Fragments.class.getName(), fragments)));
        }
        return tests;
    }

    private static boolean isSparks(Snippet snippet) {
        return snippet.code().contains("BarrierTaskContext");
    }

    @Test
    void whatNeedsSparkIsPartOfTheExampleThatHwTestsRuns() throws IOException {
        String example = Files.readString(Checkout.path("hw-tests/spark/Training.java"));
        List<Snippet> parts = Page.all().stream()
                .flatMap(page -> page.javaSnippets().stream())
                .filter(DocsTest::isSparks)
                .toList();
        assertFalse(parts.isEmpty());
        for (Snippet part : parts) {
            assertTrue(example.replaceAll("\\s", "").contains(part.code().replaceAll("\\s", "")), part.origin());
        }
    }

    @TestFactory
    Stream<DynamicTest> relativeLinksResolve() throws IOException {
        return Page.all().stream()
                .map(page -> dynamicTest(
                        page.file().getFileName().toString(),
                        () -> assertEquals(List.of(), page.brokenLinks(), page.file()::toString)));
    }

    @Test
    void brokenLinksAndIndentedBlocksAreNoticed(@TempDir Path folder) throws IOException {
        Page page = Page.read(Files.writeString(folder.resolve("a.md"), """
                # The `first` one
                [a](a.md#the-first-one) [b](#the-first-one) [c](b.md) [`d`](a.md#second) `e[0](f)` [g](mailto:g)
                1. Then:
                   ```java
                   h[0](i);
                   ```
                """));
        assertEquals(List.of("b.md", "a.md#second"), page.brokenLinks());
        assertEquals(
                List.of("a.md:5"),
                page.javaSnippets().stream().map(Snippet::origin).toList());
    }

    private static void compile(List<Snippet> snippets, Path folder) throws IOException {
        Command javac = Command.bin("mpijavac", "-J-XX:TieredStopAtLevel=1", "-d", folder)
                .arguments("-cp", System.getProperty("java.class.path"));
        for (Snippet snippet : snippets) {
            Path file = folder.resolve(snippet.className().replace('.', '/') + ".java");
            Files.createDirectories(file.getParent());
            javac.arguments(Files.writeString(file, snippet.source()));
        }
        javac.run().expectStatus(0);
    }

    private static void runTests(Class<?> tests) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(tests))
                                .build(),
                        listener);
        TestExecutionSummary summary = listener.getSummary();
        assertEquals(
                List.of(),
                summary.getFailures().stream().map(Failure::getException).toList());
        assertNotEquals(0, summary.getTestsSucceededCount());
    }

    private static void runWithNoLauncher(Path folder, String mainClass) throws IOException {
        Pods pods = new Pods(2, folder);
        try (Running second = pods.command(1, mainClass).start()) {
            pods.command(0, mainClass).run().expectStatus(0);
            second.finish().expectStatus(0);
        }
    }

    private static void run(Path folder, String mainClass, List<String> arguments) {
        String classPath = folder + File.pathSeparator + Checkout.classPathOf(Fragments.class);
        Command.mpiexec("-n", RANKS, "-ea", "-cp", classPath, mainClass)
                .arguments(arguments.toArray())
                .in(folder)
                .run()
                .expectStatus(0);
    }
}
