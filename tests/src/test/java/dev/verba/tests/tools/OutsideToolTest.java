package dev.verba.tests.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.tests.support.Checkout;
import dev.verba.tests.support.Command;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's tool and a program, neither of which has seen the other, meet by a flag. */
@Tag("slow")
class OutsideToolTest {
    @Test
    void aToolInAJarSeesAProgramThatWasCompiledWithoutIt(@TempDir Path folder) throws IOException {
        Path program = compile(folder.resolve("program"), "Pair", """
                import mpi.*;
                public class Pair {
                    public static void main(String[] args) {
                        MPI.Init(args);
                        int rank = MPI.COMM_WORLD.getRank();
                        MPI.COMM_WORLD.sendRecv(new int[9], 3 + rank, MPI.INT, 1 - rank, 0, new int[9], 9, MPI.INT, 1 - rank, 0);
                        MPI.Finalize();
                    }
                }
                """);
        Matcher block = Pattern.compile("```java\n(import [^`]*class Volume [^`]*)```")
                .matcher(Files.readString(Checkout.path("docs/tools.md")));
        assertTrue(block.find());
        assertTrue(block.group(1).lines().count() <= 30);
        Path tool = compile(folder.resolve("tool"), "Volume", block.group(1));
        Files.writeString(
                Files.createDirectories(tool.resolve("META-INF/services")).resolve("mpi.tool.Tool"), "Volume\n");
        Path jar = folder.resolve("volume.jar");
        assertEquals(
                0,
                ToolProvider.findFirst("jar")
                        .orElseThrow()
                        .run(System.out, System.err, "cf", jar.toString(), "-C", tool.toString(), "."));

        String classPath = program + File.pathSeparator + jar;
        assertEquals(
                "",
                Command.mpiexec("-n", 2, "-cp", classPath, "Pair")
                        .run()
                        .expectStatus(0)
                        .out());
        assertEquals(
                List.of("The job sent 28 bytes."),
                Command.mpiexec("-n", 2, "--tool", "volume", "-cp", classPath, "Pair")
                        .run()
                        .expectStatus(0)
                        .sortedLines());
    }

    private static Path compile(Path folder, String name, String source) throws IOException {
        Path file = Files.writeString(Files.createDirectories(folder).resolve(name + ".java"), source);
        Command.bin("mpijavac", "-J-XX:TieredStopAtLevel=1", "-d", folder, file)
                .run()
                .expectStatus(0);
        return folder;
    }
}
