package dev.verba.launcher.program;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Any other command, such as a script that ends by running {@code java}. It gets the library through CLASSPATH. */
public record Executable(List<String> words, String classPath) implements Program {
    /** {@return the file that a shell with this PATH would run for the name, or null if there is none} */
    public static @Nullable Path find(String name, String path) {
        for (String folder : (name.contains("/") ? "" : path).split(File.pathSeparator, -1)) {
            Path file = Path.of(folder).resolve(name);
            if (Files.isRegularFile(file) && Files.isExecutable(file)) {
                return file;
            }
        }
        return null;
    }

    @Override
    public List<String> command(int ranksOnHost, int coresOnHost) {
        return words;
    }

    @Override
    public Map<String, String> environment() {
        return Map.of("CLASSPATH", classPath);
    }
}
