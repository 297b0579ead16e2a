package dev.verba.tests.support;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A section of docs/projects.md, whose files and commands the tests take just as a reader would. */
public record ProjectsPage(String text) {
    private static final Pattern BLOCK = Pattern.compile("(?ms)(?:`([^`\\s]+)`:\\n\\n)?^```(\\w+)\\n(.*?)^```");

    public static ProjectsPage section(String heading) throws IOException {
        String page = Files.readString(Checkout.path("docs/projects.md"));
        return new ProjectsPage(page.split("\n## " + heading + "\n", -1)[1].split("\n## ", -1)[0]);
    }

    /** Saves each block that the text before it gives a name. */
    public void saveFiles(Path folder) throws IOException {
        List<MatchResult> named = BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1) != null)
                .toList();
        assertFalse(named.isEmpty(), text);
        for (MatchResult block : named) {
            Path file = folder.resolve(block.group(1));
            Files.createDirectories(file.getParent());
            Files.writeString(file, block.group(3));
        }
    }

    /** {@return the first block in a language} */
    public String block(String language) {
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(2).equals(language))
                .findFirst()
                .orElseThrow()
                .group(3);
    }

    /** {@return shell commands, with this folder's commands first on the PATH} */
    public static Command shell(String commands, Path bin, Path folder) {
        return Command.of("sh", "-ec", commands)
                .variable("PATH", bin + File.pathSeparator + System.getenv("PATH"))
                .timeout(Duration.ofMinutes(10))
                .in(folder);
    }
}
