package dev.verba.launcher.program;

import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportProvider;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** Refuses bad parameters before any rank starts. */
public final class ProgramParams {
    private static final String PROVIDERS = "META-INF/services/" + TransportProvider.class.getName();

    private ProgramParams() {}

    /**
     * Only refusals count here. Rank 0 prints the warnings, as it must under any other launcher. A program that brings
     * a transport allows values that the launcher does not know, so its ranks decide.
     */
    public static void check(Params params, Program program, Path folder) {
        try {
            params.validate();
        } catch (ParamException e) {
            List<String> library = entries(System.getProperty("verba.library", ""));
            if (entries(program.classPath()).stream()
                    .noneMatch(entry -> !library.contains(entry) && hasTransport(folder.resolve(entry)))) {
                throw e;
            }
        }
    }

    private static List<String> entries(String classPath) {
        return List.of(classPath.split(File.pathSeparator, -1));
    }

    private static boolean hasTransport(Path entry) {
        try {
            if (entry.endsWith("*")) {
                try (Stream<Path> files = Files.list(entry.resolveSibling(""))) {
                    return files.anyMatch(file -> file.toString().endsWith(".jar") && hasTransport(file));
                }
            }
            if (Files.isDirectory(entry)) {
                return Files.exists(entry.resolve(PROVIDERS));
            }
            try (ZipFile jar = new ZipFile(entry.toFile())) {
                return jar.getEntry(PROVIDERS) != null;
            }
        } catch (IOException _) {
            return false; // The JVM passes over such an entry too.
        }
    }
}
