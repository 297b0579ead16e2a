package dev.verba.engine.bootstrap.mpiexec;

import java.util.Map;

/** Leaves SIGUSR1 and SIGUSR2, with which schedulers ask for a checkpoint, to a rank's program. */
public final class UserSignals {
    /** Names the signal with which HotSpot suspends threads for profilers. Without it that is SIGUSR2. */
    private static final String HOTSPOT_VARIABLE = "_JAVA_SR_SIGNUM";

    /** A real-time signal that glibc, the JDK and Valgrind leave alone. */
    private static final String SPARE_SIGNAL = "58";

    private UserSignals() {}

    /** Adds to a rank's environment what moves any JVM in it off SIGUSR2. */
    public static void freeForPrograms(Map<String, String> environment) {
        if ("Linux".equals(System.getProperty("os.name"))) {
            environment.putIfAbsent(HOTSPOT_VARIABLE, SPARE_SIGNAL);
        }
    }

    /** {@code mpiexec} sends them only to a JVM that has a handler, but a scheduler may send them to all of a job's processes. */
    @SuppressWarnings("EmptyCatch") // without the module jdk.unsupported the program cannot have a handler either
    static void ignoreUnlessHandled() {
        try {
            Signals.handleIfFree("USR1", _ -> {});
            if (SPARE_SIGNAL.equals(System.getenv(HOTSPOT_VARIABLE))) {
                Signals.handleIfFree("USR2", _ -> {});
            }
        } catch (NoClassDefFoundError _) {
        }
    }
}
