package dev.verba.launcher.options;

import dev.verba.engine.params.Params;
import dev.verba.engine.params.TextFile;
import dev.verba.launcher.hosts.Allocation;
import dev.verba.launcher.hosts.ThisHost;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.options.Seating.Seat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A shell's line, with variables in front, on the host h. Every host has 4 cores in 2 sockets. {@code <a/b>} is a file
 * with the lines a and b.
 */
final class Lines {
    final MpiexecOptions options;
    final Seating seating;
    final List<List<Seat>> seats;

    Lines(String line, Path folder) {
        List<String> words = new ArrayList<>(TextFile.words(
                Pattern.compile("<([^>]*)>").matcher(line).replaceAll(text -> file(text.group(1), folder))));
        Map<String, String> environment = new HashMap<>(Map.of("HOME", "/nowhere", "VERBA_HOME", "/nowhere"));
        while (!words.isEmpty() && words.getFirst().matches("\\w+=.*")) {
            String[] nameAndValue = words.removeFirst().split("=", 2);
            environment.put(nameAndValue[0], nameAndValue[1]);
        }
        options = new MpiexecOptions(environment, words.toArray(String[]::new));
        List<App> apps = options.apps();
        environment.putAll(apps.getFirst().variables());
        ThisHost here = new ThisHost("h", false);
        seating = new Seating(
                Allocation.of(environment, Params.load(environment, Map.of()), here),
                here,
                (_, unit) -> unit == Unit.SOCKET ? 2 : 4);
        seats = seating.ofPrograms(apps);
    }

    private static String file(String lines, Path folder) {
        try {
            return Files.writeString(Files.createTempFile(folder, "File", ""), lines.replace('/', '\n'))
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
