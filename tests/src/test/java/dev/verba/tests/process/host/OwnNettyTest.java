package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program may bring a Netty of its own, as Apache Arrow brings 4.1. */
class OwnNettyTest {
    private static final String ARROW = Checkout.path("tests/target/arrow") + "/*";
    private static final Path PROGRAM = Checkout.path("tests/src/test/resources/arrow/ArrowSwap.java");
    private static final Object[] ARROWS_OPTIONS = {
        "--add-opens=java.base/java.nio=ALL-UNNAMED",
        "--sun-misc-unsafe-memory-access=allow",
        "-Dio.netty.tryReflectionSetAccessible=true",
        "-Darrow.allocation.manager.type=Netty"
    };

    @Test
    void theLibraryHasNettysLicenceButNothingUnderItsName() throws IOException {
        List<String> names = new ArrayList<>();
        for (String jar : Checkout.library().split(File.pathSeparator, -1)) {
            try (ZipFile zip = new ZipFile(jar)) {
                zip.stream().map(ZipEntry::getName).forEach(names::add);
            }
        }
        assertTrue(names.contains("META-INF/licenses/netty/LICENSE.txt"));
        assertTrue(names.contains("META-INF/licenses/netty/NOTICE.txt"));
        assertEquals(
                List.of(),
                names.stream()
                        .filter(name -> name.matches(".*io.netty.*|META-INF/services/(?!dev\\.verba\\.|mpi\\.).+"))
                        .toList());
    }

    @Test
    @Tag("slow")
    void arrowWorksBehindTheLibrary() {
        expectSwap(overTcp().arguments(ARROWS_OPTIONS).arguments("-cp", ARROW, PROGRAM));
    }

    /** Through {@code env}, mpiexec leaves the class path as it is given. */
    @Test
    @Tag("slow")
    void tcpWorksBehindArrow() {
        expectSwap(overTcp()
                .arguments("env", Command.JAVA, "--enable-native-access=ALL-UNNAMED")
                .arguments(ARROWS_OPTIONS)
                .arguments("-cp", ARROW + File.pathSeparator + Checkout.library(), PROGRAM));
    }

    /** A Netty that read this property would print a warning. */
    @Test
    @Tag("slow")
    void nettysPropertiesDoNotReachTheLibrarys() {
        Result job = Command.job(2, Swap.class, "--mca", "btl", "tcp", "-Dio.netty.leakDetection.targetRecords=many")
                .run()
                .expectStatus(0);
        assertEquals("swapped over tcp\n".repeat(2), job.out());
        assertEquals("", job.err());
    }

    /** With the options that docs/installing.md gives. */
    @Test
    @Tag("slow")
    void tcpWorksOnTheModulePath(@TempDir Path folder) throws IOException {
        Path module = Files.writeString(folder.resolve("module-info.java"), "module app { requires dev.verba.api; }");
        Path source =
                Checkout.path("tests/src/test/java/" + Swap.class.getName().replace('.', '/') + ".java");
        Command.of(Command.JAVA.resolveSibling("javac"), "-p", Checkout.library(), "-d", folder, module, source)
                .run()
                .expectStatus(0);
        String row = Files.readAllLines(Checkout.path("docs/installing.md")).stream()
                .filter(line -> line.startsWith("| Module path |"))
                .findFirst()
                .orElseThrow();
        Result job = overTcp()
                .arguments("env", Command.JAVA)
                .arguments((Object[]) row.split("`", -1)[1].split(" ", -1))
                .arguments("-p", Checkout.library() + File.pathSeparator + folder, "-m", "app/" + Swap.class.getName())
                .run()
                .expectStatus(0);
        assertEquals("swapped over tcp\n".repeat(2), job.out(), job::err);
    }

    private static Command overTcp() {
        return Command.mpiexec("-n", 2, "--mca", "btl", "tcp");
    }

    private static void expectSwap(Command command) {
        Result job = command.run().expectStatus(0);
        assertEquals("swapped over tcp beside Netty 4.1.119.Final\n".repeat(2), job.out(), job::err);
    }
}
