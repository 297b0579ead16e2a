package dev.verba.launcher.site;

import dev.verba.launcher.program.Executable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a child a process group of its own and no terminal, where the system has {@code setsid}. Its children can then
 * be found when it is dead, and Ctrl-C reaches the launcher alone, which ends the job in order.
 */
public final class OwnGroup {
    private static final @Nullable Path SETSID = Executable.find("setsid", "/usr/bin:/bin");

    private OwnGroup() {}

    public static List<String> command(List<String> words) {
        List<String> command = new ArrayList<>(words);
        if (SETSID != null) {
            command.addFirst(SETSID.toString());
        }
        return command;
    }
}
