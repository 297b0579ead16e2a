package dev.verba.launcher.program;

import dev.verba.engine.bootstrap.mpiexec.RankMain;
import java.util.ArrayList;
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
        boolean ownJava = java.equals(ProgramResolver.ownJava());
        command.addAll(JvmSettings.of(ranksOnHost, coresOnHost, inheritedOptions, options, ownJava ? classPath : ""));
        command.addAll(List.of("-cp", classPath, RankMain.class.getName(), mainClass));
        command.addAll(arguments);
        return command;
    }

    @Override
    public Map<String, String> environment() {
        return Map.of();
    }
}
