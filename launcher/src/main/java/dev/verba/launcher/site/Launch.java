package dev.verba.launcher.site;

import dev.verba.launcher.program.Program;
import java.nio.file.Path;
import java.util.Map;

/**
 * All that a host needs to start one rank.
 *
 * @param variables what its environment has beyond the launcher's
 * @param indexOnHost how many of the job's ranks on its host come before it
 * @param ranksOnHost how many there are in all
 * @param othersOnHost how many of those belong to other worlds, and so are not counted in its index
 * @param readsInput whether it gets the launcher's standard input; if not, it gets end of file
 */
public record Launch(
        int rank,
        Program program,
        Path folder,
        Map<String, String> variables,
        int indexOnHost,
        int ranksOnHost,
        int othersOnHost,
        Binding binding,
        boolean readsInput) {}
