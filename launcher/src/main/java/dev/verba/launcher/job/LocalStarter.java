package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.params.Params;
import dev.verba.launcher.program.Executable;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Starts ranks on this host, each in a process group of its own where the system has {@code setsid}. A dead rank's
 * children can then still be found, and Ctrl-C reaches the launcher alone, which ends the job in order.
 */
public final class LocalStarter implements RankStarter {
    private final @Nullable Path setsid = Executable.find("setsid", "/usr/bin:/bin");

    /** {@return whether ranks get this variable of the launcher's} They do not if it is meant for an outer job. */
    public static boolean isInherited(String variable) {
        return !variable.startsWith(Params.COMMAND_LINE_PREFIX)
                && !variable.equals("PMI_FD")
                && !variable.equals(SpawnRequest.PARENT_PORT)
                && !variable.equals(SpawnRequest.APP_NUMBER);
    }

    @Override
    public Process start(
            Placement.Host host, List<String> command, Path folder, Map<String, String> variables, boolean readsInput)
            throws IOException {
        List<String> words = new ArrayList<>(command);
        if (setsid != null) {
            words.addFirst(setsid.toString());
        }
        ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
        builder.environment().keySet().removeIf(variable -> !isInherited(variable));
        builder.environment().putAll(variables);
        return builder.redirectInput(readsInput ? Redirect.INHERIT : Redirect.from(new File("/dev/null")))
                .start();
    }

    @Override
    public void sweep(Collection<Process> ranks) throws IOException, InterruptedException {
        if (setsid == null || ranks.isEmpty()) {
            return;
        }
        // Java cannot signal a process group, and a shell starts faster than the native linker.
        StringBuilder script = new StringBuilder("kill -s KILL --");
        for (Process rank : ranks) {
            script.append(" -").append(rank.pid());
        }
        new ProcessBuilder("/bin/sh", "-c", script.toString())
                .redirectError(Redirect.DISCARD)
                .start()
                .waitFor();
    }
}
