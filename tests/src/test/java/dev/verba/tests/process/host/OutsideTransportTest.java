package dev.verba.tests.process.host;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.transport.TransportProvider;
import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import dev.verba.tests.support.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A transport needs only to be on the class path. */
@Tag("slow")
class OutsideTransportTest {
    @TempDir
    static Path folder;

    private static Path jar;

    @BeforeAll
    static void buildItsJar() throws IOException {
        Path classes = folder.resolve("classes");
        Path services = Files.createDirectories(classes.resolve("META-INF/services"));
        Files.writeString(services.resolve(TransportProvider.class.getName()), "Pigeon\n");
        Path source = Checkout.path("tests/src/test/resources/plugin/Pigeon.java");
        run("javac", "-cp", Checkout.library(), "-d", classes.toString(), source.toString());
        jar = folder.resolve("pigeon.jar");
        run("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
    }

    private static void run(String tool, String... arguments) {
        assertEquals(0, ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments));
    }

    @Test
    void itIsListedByItsPriority() {
        String report = Command.bin("verba-info")
                .variable("CLASSPATH", jar)
                .run()
                .expectStatus(0)
                .out();
        assertTrue(report.matches("(?s).*\n  rdma .*\n  pigeon usable\n +one loft\n  tcp .*"), report);
        assertTrue(report.contains("pigeon (or dove)"), report);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            self,dove   | pigeon
            ^shm        | pigeon
            ^shm,pigeon | tcp
            """)
    void itIsChosenLikeAnyOther(String btl, String transport) {
        Result job = swap(jar, btl).expectStatus(0);
        assertEquals(("swapped over " + transport + "\n").repeat(2), job.out(), job::err);
    }

    @Test
    void anUnknownNameIsStillRefused() {
        Result job = swap(folder + "/*", "pidgeon");
        assertNotEquals(0, job.status());
        assertTrue(job.err().contains("btl cannot be \"pidgeon\"") && job.err().contains("pigeon (or dove)"), job::err);
    }

    /** Unpacking one jar over another leaves only the last service file of each name, as merging them does. */
    @ParameterizedTest
    @CsvSource({"shm, merged", "tcp, merged.zip"})
    void mergingTheJarsLosesNoTransport(String transport, String name) throws IOException {
        Path unpacked = Files.createDirectories(folder.resolve(transport).resolve("merged"));
        for (String part : (Checkout.library() + File.pathSeparator + jar).split(File.pathSeparator, -1)) {
            run("jar", "xf", part, "-C", unpacked.toString());
        }
        run("jar", "c0f", unpacked + ".zip", "-C", unpacked.toString(), ".");
        String path = unpacked.resolveSibling(name) + File.pathSeparator + Checkout.classPathOf(Swap.class);
        Result job = Command.mpiexec("-n", 2, "--mca", "btl", transport, "env", Command.JAVA)
                .arguments("--enable-native-access=ALL-UNNAMED", "-cp", path, Swap.class.getName())
                .run()
                .expectStatus(0);
        assertEquals(("swapped over " + transport + "\n").repeat(2), job.out(), job::err);
    }

    private static Result swap(Object plugIn, String btl) {
        String path = plugIn + File.pathSeparator + Checkout.classPathOf(Swap.class);
        return RdmaDevices.hiddenFrom(Command.mpiexec("-n", 2, "--mca", "btl", btl, "-cp", path, Swap.class.getName()))
                .run();
    }
}
