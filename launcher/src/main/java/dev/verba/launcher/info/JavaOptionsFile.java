package dev.verba.launcher.info;

import dev.verba.launcher.program.JvmSettings;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What {@code verba-info --java-options} prints: an argument file for {@code java}, with what {@code mpiexec} would give a rank. */
final class JavaOptionsFile {
    /** Where launchers say how many ranks a host has, the nearest first. */
    private static final List<String> RANKS_ON_HOST = List.of(
            "OMPI_COMM_WORLD_LOCAL_SIZE",
            "MPI_LOCALNRANKS",
            "PALS_LOCAL_SIZE",
            "SLURM_STEP_TASKS_PER_NODE",
            "SLURM_TASKS_PER_NODE");

    /** Slurm gives a count for each node, as in {@code 4(x2),3}. */
    private static final Pattern COUNT = Pattern.compile("(?<![x\\d-])[1-9]\\d{0,5}(?!\\d)");

    private JavaOptionsFile() {}

    /**
     * Takes the number of ranks on a host, unless a launcher has said it, and then the user's own JVM options.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    static String of(List<String> words, Map<String, String> environment, String library) {
        boolean counted = !words.isEmpty() && !words.getFirst().startsWith("-");
        if (counted && !COUNT.matcher(words.getFirst()).matches()) {
            throw new IllegalArgumentException(
                    "--java-options needs the number of ranks on a host, not \"" + words.getFirst() + "\".");
        }
        int ranks = counted ? Integer.parseInt(words.getFirst()) : ranksOnHost(environment);
        return JvmSettings.forOtherLauncher(ranks, words.subList(counted ? 1 : 0, words.size()), library).stream()
                .map(option -> quoted(option) + "\n")
                .collect(Collectors.joining());
    }

    private static int ranksOnHost(Map<String, String> environment) {
        return RANKS_ON_HOST.stream()
                .flatMap(name -> COUNT
                        .matcher(environment.getOrDefault(name, ""))
                        .results()
                        .map(MatchResult::group)
                        .map(Integer::valueOf)
                        .max(Integer::compare)
                        .stream())
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No launcher has said how many ranks share this host."
                        + " Give the number, as in --java-options 8."));
    }

    /** Only where an argument file needs it, so that the output also serves in {@code $(...)}. */
    private static String quoted(String option) {
        return option.matches("[^\\s\"'#]*")
                ? option
                : '"' + option.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
