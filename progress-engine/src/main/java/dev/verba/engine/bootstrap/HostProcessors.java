package dev.verba.engine.bootstrap;

/** How many processors the ranks of this host have between them. */
public final class HostProcessors {
    /** Set by {@code mpiexec} for a rank that it has bound, whose JVM counts only the rank's own. */
    public static final String VARIABLE = "VERBA_HOST_PROCESSORS";

    private HostProcessors() {}

    public static int count() {
        return System.getenv(VARIABLE) == null
                ? Runtime.getRuntime().availableProcessors()
                : Bootstraps.number(System.getenv(), VARIABLE);
    }
}
