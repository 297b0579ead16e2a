package dev.verba.engine.bootstrap.mpiexec;

import java.lang.reflect.Method;
import java.util.List;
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

    /**
     * {@code mpiexec} sends them only to a JVM that has a handler, but a scheduler may send them to all of a job's
     * processes. Reflection, since a JDK need not have {@code sun.misc}.
     */
    @SuppressWarnings("EmptyCatch") // then the program cannot have a handler either
    static void ignoreUnlessHandled() {
        boolean freed = SPARE_SIGNAL.equals(System.getenv(HOTSPOT_VARIABLE));
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Method handle = signalType.getMethod("handle", signalType, handlerType);
            Object ignore = handlerType.getField("SIG_IGN").get(null);
            for (String name : freed ? List.of("USR1", "USR2") : List.of("USR1")) {
                Object signal = signalType.getConstructor(String.class).newInstance(name);
                Object earlier = handle.invoke(null, signal, ignore);
                if (!handlerType.getField("SIG_DFL").get(null).equals(earlier)) {
                    handle.invoke(null, signal, earlier); // A Java agent's.
                }
            }
        } catch (ReflectiveOperationException _) {
        }
    }
}
