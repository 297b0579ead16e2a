package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.launcher.program.Program;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * What the ranks of one {@code COMM_WORLD} run: those that the command line asks for, or those of one spawn.
 *
 * @param parts in the order of their ranks
 * @param commands what a spawn asked for, by which the user can tell it from others; empty for the first world
 */
public record WorldPlan(JobIdentity identity, List<Part> parts, Placement placement, String commands) {
    /** Longer lists would make every rank's start grow with the job. */
    private static final int MAX_PARTS_TOLD = 256;

    private static final int MAX_ARGUMENT_CHARS = 1 << 15;

    /**
     * Consecutive ranks that run one program.
     *
     * @param variables what their environment has beyond the launcher's
     */
    public record Part(Program program, int ranks, Path folder, Map<String, String> variables) {}

    /** {@return a part's own variables, and those in which Open MPI tells wrappers of the programs} */
    Map<String, String> variablesOf(Part part) {
        Map<String, String> variables = new HashMap<>(part.variables);
        variables.put("OMPI_NUM_APP_CTX", Integer.toString(parts.size()));
        StringJoiner firsts = new StringJoiner(" ");
        StringJoiner counts = new StringJoiner(" ");
        int first = 0;
        for (Part each : parts.size() <= MAX_PARTS_TOLD ? parts : List.<Part>of()) {
            firsts.add(Integer.toString(first));
            counts.add(Integer.toString(each.ranks));
            first += each.ranks;
        }
        variables.put("OMPI_FIRST_RANKS", firsts.toString());
        variables.put("OMPI_APP_CTX_NUM_PROCS", counts.toString());
        return variables;
    }

    /** Adds the variables in which Open MPI tells wrappers of their command. */
    public static void describe(List<String> words, Map<String, String> variables) {
        String arguments = String.join(" ", words.subList(1, words.size()));
        variables.put(
                "OMPI_COMMAND", words.getFirst().substring(words.getFirst().lastIndexOf('/') + 1));
        variables.put("OMPI_ARGV", arguments.length() <= MAX_ARGUMENT_CHARS ? arguments : "");
    }

    Part partOf(int rank) {
        int index = 0;
        for (int left = rank; left >= parts.get(index).ranks; index++) {
            left -= parts.get(index).ranks;
        }
        return parts.get(index);
    }
}
