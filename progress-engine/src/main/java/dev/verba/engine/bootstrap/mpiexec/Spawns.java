package dev.verba.engine.bootstrap.mpiexec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A rank's side of spawning, which only our own {@code mpiexec} offers. */
public final class Spawns {
    private Spawns() {}

    /**
     * Returns once the launcher has taken the request on. If the new ranks then fail, it ends the whole job.
     *
     * @throws BootstrapException if they cannot be started
     */
    public static void request(SpawnRequest request) {
        Ticket ticket = Ticket.from(System.getenv());
        if (ticket == null) {
            throw new BootstrapException((System.getenv("PMI_FD") == null && System.getenv("PMIX_RANK") == null
                            ? "This process has no launcher, so it cannot spawn."
                            : "This job's launcher cannot spawn.")
                    + " Start the program with Verba's mpiexec, or start the other job yourself and join the two with"
                    + " accept and connect.");
        }
        byte[] line = PmiMessage.command("spawn")
                .with("request", PmiMessage.encode(request.encode()))
                .bytes();
        if (line.length > PmiMessage.MAX_LINE_BYTES) {
            throw new BootstrapException("The commands, arguments and class path exceed the limit of "
                    + PmiMessage.MAX_LINE_BYTES / 4 * 3 / 1024 + " KiB. Send long data in messages.");
        }
        String refusal;
        try {
            refusal = new String(PmiMessage.decode(MpiexecLine.ask(ticket, line).field("refusal")), UTF_8);
        } catch (IOException e) {
            throw new BootstrapException("mpiexec cannot be asked to spawn: " + e.getMessage() + ".", e);
        }
        if (!refusal.isEmpty()) {
            throw new BootstrapException(refusal);
        }
    }

    /** {@return the port at which the ranks that spawned this job wait for it, or null if none did} */
    public static @Nullable String parentPort() {
        return System.getenv(SpawnRequest.PARENT_PORT);
    }

    /** {@return whether ranks on other hosts may call this one, even if its own job is on one host} */
    public static boolean hasKinElsewhere() {
        return System.getenv(SpawnRequest.KIN_ELSEWHERE) != null;
    }

    /** From now on, a spawned job that fails once it has connected ends no other. */
    public static void askToOutliveChildren() {
        tell("outlive_children");
    }

    /** This rank has connected to its parents, which so no longer wait for it. */
    public static void noteConnected() {
        tell("connected");
    }

    private static void tell(String command) {
        Ticket ticket = Ticket.from(System.getenv());
        try {
            if (ticket != null) {
                var _ = MpiexecLine.ask(ticket, PmiMessage.command(command).bytes());
            }
        } catch (IOException _) {
            // The launcher has died, which the lifeline sees.
        }
    }
}
