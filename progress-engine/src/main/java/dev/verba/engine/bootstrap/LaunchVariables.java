package dev.verba.engine.bootstrap;

import java.util.List;
import java.util.Map;

/** Reads what a launcher has put into a rank's environment. */
public final class LaunchVariables {
    /** Open MPI's {@code mpirun} sets it, and so does ours. */
    public static final String UNIVERSE_SIZE = "OMPI_UNIVERSE_SIZE";

    private LaunchVariables() {}

    /** {@return how many ranks the job has room for, which is its size unless the launcher or the user says otherwise} */
    public static int universeSize(Bootstrap bootstrap) {
        for (String name : List.of(UNIVERSE_SIZE, "MPIEXEC_UNIVERSE_SIZE")) {
            if (!bootstrap.isInOneProcess()
                    && System.getenv().getOrDefault(name, "").matches("[1-9][0-9]{0,8}|2147483647")) {
                return number(System.getenv(), name);
            }
        }
        return bootstrap.size();
    }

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
