package dev.verba.engine.bootstrap;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** How many processors the ranks of this host have between them. */
public final class HostProcessors {
    /** Set by {@code mpiexec}, alike for all ranks of a host. The JVM of a bound rank counts only the rank's own. */
    public static final String VARIABLE = "VERBA_HOST_PROCESSORS";

    /** Says the same under another launcher, to a JVM that has been told to count only its share. */
    public static final String PROPERTY = "verba.host.processors";

    private HostProcessors() {}

    /** {@return the best number that this process has} */
    public static int count() {
        return System.getenv(VARIABLE) != null
                ? LaunchVariables.number(System.getenv(), VARIABLE)
                : Integer.getInteger(PROPERTY, Runtime.getRuntime().availableProcessors());
    }

    /** {@return whether {@code mpiexec} has said so} Unlike {@link #sufficeFor}, it is the same on every rank of a host. */
    public static boolean areSaidToBeFewerThan(int ranksOnHost) {
        return System.getenv(VARIABLE) != null && LaunchVariables.number(System.getenv(), VARIABLE) < ranksOnHost;
    }

    /** {@return whether the ranks have one each, so that one which spins holds up no other} */
    public static boolean sufficeFor(int ranksOnHost) {
        if (System.getenv(VARIABLE) != null) {
            return !areSaidToBeFewerThan(ranksOnHost);
        }
        if (ranksOnHost <= count()) {
            return true;
        }
        // Another launcher says nothing, but its own processors are those that it has shared out.
        try {
            String own = Files.readString(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1);
            String parent =
                    Files.readString(Path.of("/proc", field(own, "PPid:"), "status"), StandardCharsets.ISO_8859_1);
            return isBoundAmongEnough(own, parent, ranksOnHost);
        } catch (IOException | NumberFormatException _) {
            return false;
        }
    }

    /** Takes the two processes' status files, as in proc(5). */
    static boolean isBoundAmongEnough(String own, String parent, int ranksOnHost) {
        return count(own) < count(parent) && ranksOnHost <= count(parent);
    }

    private static int count(String status) {
        return new BigInteger(field(status, "Cpus_allowed:").replace(",", ""), 16).bitCount();
    }

    private static String field(String status, String name) {
        int start = status.indexOf("\n" + name) + 1;
        return start == 0
                ? ""
                : status.substring(start + name.length(), status.indexOf('\n', start))
                        .strip();
    }
}
