package dev.verba.launcher.options;

import dev.verba.launcher.program.JavaOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What the command line says of one program.
 *
 * @param words the program's name and all that follows it
 * @param ranks 0 for one in each slot
 * @param folder empty for the launcher's own
 * @param variables what the options add to its ranks' environment
 */
public record App(
        List<String> words,
        JavaOptions javaOptions,
        int ranks,
        Path folder,
        Map<String, String> variables,
        Placing placing) {}
