package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.launcher.program.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What the ranks of one {@code COMM_WORLD} run: those that the command line asks for, or those of one spawn.
 *
 * @param parts in the order of their ranks
 * @param commands what a spawn asked for, by which the user can tell it from others; empty for the first world
 */
public record WorldPlan(JobIdentity identity, List<Part> parts, Placement placement, String commands) {
    /**
     * Consecutive ranks that run one program.
     *
     * @param variables what their environment has beyond the launcher's
     */
    public record Part(Program program, int ranks, Path folder, Map<String, String> variables) {}

    Part partOf(int rank) {
        int index = 0;
        for (int left = rank; left >= parts.get(index).ranks; index++) {
            left -= parts.get(index).ranks;
        }
        return parts.get(index);
    }
}
