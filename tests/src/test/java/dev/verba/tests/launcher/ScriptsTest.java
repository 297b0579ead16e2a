package dev.verba.tests.launcher;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import dev.verba.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell side of the commands in bin: finding the installation and a JDK, and building when stale. */
class ScriptsTest {
    @TempDir
    Path folder;

    @Test
    void commandsWorkThroughLinksFromAnyFolder() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("run"), Path.of("verba mpi/bin/mpirun"));
        Installation.copyInto(folder);
        assertEquals(
                "hi\n",
                Command.of(link, "-n", 1, "echo", "hi")
                        .in(Path.of("/"))
                        .run()
                        .expectStatus(0)
                        .out());
    }

    @Test
    void findJdkTakesJavaHomeOnlyIfItIsNewEnough() throws IOException {
        Path old = fakeJdk("old", "1.8.0_402");
        Path recent = fakeJdk("jdk 26", "26-ea");
        assertEquals(
                recent + "\n",
                Command.bin("find-jdk").variable("JAVA_HOME", recent).run().out());
        Result viaPath = Command.bin("find-jdk")
                .variable("JAVA_HOME", old)
                .variable("PATH", recent + "/bin:" + System.getenv("PATH"))
                .run();
        assertEquals(recent + "\n", viaPath.expectStatus(0).out());
    }

    @Test
    @Tag("slow")
    void aCheckoutIsBuiltOnceWhenMissingOrStale() throws IOException {
        Path home = fakeCheckout(
                "sleep 0.3; mkdir -p launcher/target; rm -rf launcher/target/lib; cp -R lib launcher/target");
        try (Running first = run(home).start();
                Running second = run(home).start()) {
            first.type("for rank 0");
            assertEquals("for rank 0", first.finish().expectStatus(0).out());
            assertEquals("", second.finish().expectStatus(0).out());
        }
        assertEquals(1, builds());

        age(home);
        Files.writeString(home.resolve("api/src/test/ATest.java"), "changed");
        assertEquals("", run(home).run().expectStatus(0).err());
        assertEquals(1, builds());

        Files.delete(home.resolve("api/src/main/A.java"));
        run(home).run().expectStatus(0).expectErrorOnce("building");
        assertEquals(2, builds());
    }

    @Test
    @Tag("slow")
    void aFailedBuildIsShownAndNothingRuns() throws IOException {
        Result result = run(fakeCheckout("exit 1")).run().expectErrorOnce("Maven speaks");
        assertNotEquals(0, result.status());
        assertFalse(result.out().contains("Maven"));
    }

    private Command run(Path home) {
        return Command.of(home.resolve("bin/mpiexec"), "-n", 1, "cat")
                .variable("VERBA_AOT", "off")
                .variable("PATH", folder + ":" + System.getenv("PATH"));
    }

    /** {@return the outline of a checkout, whose Maven is a script that eats its input, talks, and counts its runs} */
    private Path fakeCheckout(String build) throws IOException {
        Path home = Installation.copyInto(folder);
        Files.createFile(home.resolve("pom.xml"));
        for (String module : new String[] {
            "datatype", "progress-engine", "transport-shm", "disni", "api", "tools", "bundle", "mpj", "launcher"
        }) {
            Files.createFile(
                    Files.createDirectories(home.resolve(module + "/src/main")).resolve("A.java"));
            Files.createFile(
                    Files.createDirectories(home.resolve(module + "/src/test")).resolve("ATest.java"));
            Files.createFile(home.resolve(module + "/pom.xml"));
        }
        script(folder.resolve("mvn"), "cat >/dev/null; echo Maven speaks; echo >>../builds; " + build);
        return home;
    }

    /** Makes everything equally old, so that the next change is newer whatever the file system's clock step. */
    private static void age(Path home) throws IOException {
        try (var files = Files.walk(home)) {
            for (Path file : files.toList()) {
                Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000_000_000L));
            }
        }
    }

    private int builds() throws IOException {
        return Files.readAllLines(folder.resolve("builds")).size();
    }

    private Path fakeJdk(String name, String version) throws IOException {
        Path bin = Files.createDirectories(folder.resolve(name + "/bin"));
        script(bin.resolve("java"), "exit 1");
        script(bin.resolve("javac"), "exit 1");
        Files.writeString(
                bin.resolveSibling("release"), "JAVA_VERSION_DATE=\"2030\"\nJAVA_VERSION=\"" + version + "\"");
        return bin.getParent().toRealPath();
    }

    private static void script(Path file, String body) throws IOException {
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
