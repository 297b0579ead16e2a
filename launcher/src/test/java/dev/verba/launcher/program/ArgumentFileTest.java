package dev.verba.launcher.program;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArgumentFileTest {
    @Test
    void quotesCommentsAndEscapesAreThoseOfJava(@TempDir Path folder) throws IOException {
        String longPath = "some.jar:".repeat(20_000);
        Path file = Files.writeString(
                folder.resolve("options"),
                "-ea # it's off\n-Da=\"b c\" '-Dd=#\"$1' \"e\\\\f\\t\\\n   g\" h\\i \"\"\n" + longPath + " '" + longPath
                        + "'");
        assertEquals(
                List.of("-ea", "-Da=b c", "-Dd=#\"$1", "e\\f\tg", "h\\i", "", longPath, longPath),
                ArgumentFile.words(file.toString()));
    }

    @Test
    void aFileThatIncludesItselfIsRefused(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("options");
        Files.writeString(file, "-ea @" + file);
        assertThrows(ProgramException.class, () -> ArgumentFile.words(file.toString()));
    }
}
