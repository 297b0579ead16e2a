package dev.verba.engine.bootstrap.mpiexec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.LaunchVariables;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code mpiexec} tells a rank through its environment, which other users cannot read.
 *
 * @param launcher where the launcher listens
 */
public record Ticket(JobIdentity job, int rank, int size, InetSocketAddress launcher) {
    private static final String HOST = "VERBA_LAUNCHER_HOST";
    private static final String PORT = "VERBA_LAUNCHER_PORT";
    private static final String JOB_ID = "VERBA_JOB_ID";
    private static final String SECRET = "VERBA_JOB_SECRET";
    private static final String RANK = "PMI_RANK";
    private static final String SIZE = "PMI_SIZE";

    /** {@return the ticket in this environment, or null if our {@code mpiexec} did not start the process} */
    public static @Nullable Ticket from(Map<String, String> environment) {
        String host = environment.get(HOST);
        String id = environment.get(JOB_ID);
        String secret = environment.get(SECRET);
        if (host == null || id == null || secret == null) {
            return null;
        }
        return new Ticket(
                new JobIdentity(id, secret),
                LaunchVariables.number(environment, RANK),
                LaunchVariables.number(environment, SIZE),
                new InetSocketAddress(host, LaunchVariables.number(environment, PORT)));
    }

    public Map<String, String> environment() {
        return Map.of(
                HOST, launcher.getAddress().getHostAddress(),
                PORT, Integer.toString(launcher.getPort()),
                JOB_ID, job.id(),
                SECRET, job.secretHex(),
                RANK, Integer.toString(rank),
                SIZE, Integer.toString(size));
    }

    /** {@return what opens every connection to the launcher: the secret, then the rank in eight hexadecimal digits} */
    public byte[] greeting() {
        return (job.secretHex() + HexFormat.of().toHexDigits(rank)).getBytes(US_ASCII);
    }
}
