package dev.verba.launcher.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A way to run a rank's command on its host. */
public interface RankStarter {
    /**
     * {@return a process whose output and exit status are the rank's}
     *
     * @param variables what the rank's environment has beyond the launcher's
     * @param readsInput whether it gets the launcher's standard input; if not, it gets end of file
     */
    Process start(
            Placement.Host host, List<String> command, Path folder, Map<String, String> variables, boolean readsInput)
            throws IOException;

    /** Kills whatever these ranks, which have just exited, left running. */
    void sweep(Collection<Process> ranks) throws IOException, InterruptedException;
}
