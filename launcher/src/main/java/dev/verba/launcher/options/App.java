package dev.verba.launcher.options;

import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.Mapping;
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
 * @param hostfile the hosts of its hostfile, or none
 * @param hostList those of its {@code --host}, or none
 */
public record App(
        List<String> words,
        JavaOptions javaOptions,
        int ranks,
        Path folder,
        Map<String, String> variables,
        List<Host> hostfile,
        List<Host> hostList,
        Mapping mapping) {}
