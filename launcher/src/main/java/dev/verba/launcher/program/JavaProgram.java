package dev.verba.launcher.program;

import dev.verba.engine.bootstrap.mpiexec.RankMain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A main class, which every Java form of program comes down to.
 *
 * @param inheritedOptions the options that the JVM will find in its environment
 */
record JavaProgram(
        String java,
        List<String> options,
        String inheritedOptions,
        String classPath,
        String mainClass,
        List<String> arguments)
        implements Program {
    @Override
    public List<String> command(int ranksOnHost, int coresOnHost) {
        List<String> command = new ArrayList<>(List.of(java));
        String site = System.getenv().getOrDefault("VERBA_JAVA_OPTIONS", "");
        String given = inheritedOptions + " " + site + " " + String.join(" ", options);
        command.addAll(JvmDefaults.options(ranksOnHost, coresOnHost, given));
        if (java.equals(ProgramResolver.ownJava())) {
            command.addAll(AotCache.options(classPath, JvmDefaults.heapPercent(ranksOnHost), given));
        }
        command.addAll(Arrays.stream(site.split("\\s+"))
                .filter(word -> !word.isEmpty())
                .toList());
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, RankMain.class.getName(), mainClass));
        command.addAll(arguments);
        return command;
    }

    @Override
    public Map<String, String> environment() {
        return Map.of();
    }
}
