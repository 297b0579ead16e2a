package dev.verba.engine.bootstrap;

import java.util.Map;

/** Reads what a launcher has put into a rank's environment. */
public final class LaunchVariables {
    private LaunchVariables() {}

    public static int number(Map<String, String> environment, String name) {
        String text = environment.getOrDefault(name, "");
        try {
            return Integer.parseUnsignedInt(text);
        } catch (NumberFormatException e) {
            throw new BootstrapException("The launcher should set " + name + " to a number, not \"" + text + "\".", e);
        }
    }

    /** {@return which of its job's commands this rank runs, from 0} Only our {@code mpiexec} says so here. */
    public static int appNumber() {
        return Integer.parseInt(System.getenv().getOrDefault(SpawnRequest.APP_NUMBER, "0"));
    }
}
