package dev.verba.launcher.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MpjrunOptionsTest {
    private static List<String> translate(String line) {
        return new MpjrunOptions(false, List.of(line.split(" ", -1))).forMpiexec();
    }

    private static String valueOf(String option, String line) {
        List<String> words = translate(line);
        return words.get(words.indexOf(option) + 1);
    }

    @Test
    void ranksGoOutInEvenBlocksToTheDistinctHostsOfAMachinesFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("machines"), "a\r\n\r\n  b\t\r\nA\r\n# spare\r\nme@c\r\n");
        assertEquals("a:3,b:2,me@c:2", valueOf("--host", "-np 7 -dev niodev Main -machinesfile " + file));
        assertEquals("a:1,b:1", valueOf("--host", "-np 2 -machinesfile " + file + " Main"));
        assertFalse(translate("-dev multicore -machinesfile " + file + " Main").contains("--host"));
    }

    @Test
    void theDefaultIsARankForEachProcessor() {
        assertEquals(Runtime.getRuntime().availableProcessors(), Integer.parseInt(valueOf("-n", "Main")));
    }

    @Test
    void anIdesCommandLineIsUnderstood() {
        assertEquals(
                "-n 4 --api mpijava -Dverba.mpj.device=multicore -ea --add-modules java.sql --tool check"
                        + " -cp .:out:lib/mpj.jar -- app.Main -x y",
                String.join(
                        " ",
                        translate(
                                "-np 4 -dport 9 -src -ea --add-modules java.sql --tool check -classpath out:lib/mpj.jar"
                                        + " app.Main -x y")));
    }

    @Test
    void classesAreStillFoundFromAnotherWorkingFolder() {
        assertEquals(".:" + Path.of("").toAbsolutePath(), valueOf("-cp", "-wdir /tmp Main"));
        assertEquals("/tmp", valueOf("--wdir", "Main -wdir /tmp"));
    }

    @Test
    void mistakesAreRefused() {
        for (String line : List.of("-np 4", "-np four Main", "Main -np")) {
            assertThrows(UsageException.class, () -> translate(line), line);
        }
    }
}
