package dev.verba.launcher.info;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The class path for DiSNI programs: the jars in the library's folder {@code disni}, then the library. */
final class DisniClassPath {
    private DisniClassPath() {}

    /** Our jar comes first, since some of its classes take the place of DiSNI's. */
    static String beside(String library) throws IOException {
        Path folder = Path.of(library.split(File.pathSeparator, 2)[0]).resolveSibling("disni");
        try (Stream<Path> jars = Files.list(folder)) {
            return jars.sorted(Comparator.comparing(
                                    (Path jar) -> !jar.getFileName().toString().startsWith("verba-"))
                            .thenComparing(Comparator.naturalOrder()))
                    .map(jar -> jar + File.pathSeparator)
                    .collect(Collectors.joining("", "", library));
        }
    }
}
