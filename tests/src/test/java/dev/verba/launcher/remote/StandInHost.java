package dev.verba.launcher.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.mpiexec.MpiexecLine;
import dev.verba.engine.bootstrap.mpiexec.Ticket;
import dev.verba.engine.bootstrap.pmi.PmiBootstrap;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.site.Launch;
import dev.verba.launcher.site.LaunchSite;
import java.io.IOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Semaphore;

/**
 * Stands for ssh and the host behind it. It is the real agent, but its ranks are threads, which ask it what Init and
 * Finalize would and print one line. So one machine can hold ten thousand.
 */
public final class StandInHost implements LaunchSite {
    private static final int ADDRESS_BYTES = 100;

    /** Real ranks ask about all of their host's, which costs only the agent anything. */
    private static final int NEIGHBOURS = 8;

    private final String name;

    private StandInHost(String name) {
        this.name = name;
    }

    public static void main(String[] args) {
        Agent.run((name, _, _) -> new StandInHost(name));
    }

    @Override
    public void start(Launch launch, PmiServer server, Outputs outputs, Fate fate) {
        Thread.ofPlatform().daemon().start(() -> {
            String report = "is right";
            try {
                live(server.ticket(launch.rank()));
            } catch (IOException | RuntimeException e) {
                report = e.toString();
            }
            byte[] line = ("rank " + launch.rank() + " " + report + "\n").getBytes(US_ASCII);
            try (var out = outputs.out();
                    var _ = outputs.err()) {
                out.write(line, line.length);
            } catch (IOException | InterruptedException e) {
                report = e.toString();
            }
            fate.exited(report.equals("is right") ? 0 : 1);
        });
    }

    private static void live(Ticket ticket) throws IOException {
        try (Socket lifeline = new Socket();
                Bootstrap job =
                        PmiBootstrap.join(new MpiexecLine(ticket), ticket.rank(), ticket.size(), ticket.job())) {
            lifeline.connect(ticket.launcher());
            lifeline.getOutputStream().write(ticket.greeting());
            lifeline.getOutputStream().write("cmd=lifeline\n".getBytes(US_ASCII));
            for (String key : new String[] {"shm", "tcp"}) {
                job.put(key, address(job.rank(), key));
                job.fence();
                expect(job, 0, key);
            }
            Arrays.stream(job.hostRanks()).limit(NEIGHBOURS).forEach(neighbour -> expect(job, neighbour, "shm"));
            job.fence();
            expect(job, (job.rank() + 1) % job.size(), "tcp");
            job.fence();
        }
    }

    private static void expect(Bootstrap job, int owner, String key) {
        if (!Arrays.equals(address(owner, key), job.get(owner, key))) {
            throw new IllegalStateException("wrong " + key + " of rank " + owner);
        }
    }

    private static byte[] address(int rank, String key) {
        byte[] bytes = new byte[ADDRESS_BYTES];
        new Random(31L * rank + key.hashCode()).nextBytes(bytes);
        return bytes;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public int count(Unit unit) {
        return 1;
    }

    @Override
    public void signal(String signal, Semaphore sent) {}

    @Override
    public void release(String jobId) {}

    @Override
    public void end(boolean failed) {}

    @Override
    public void awaitEnd() {}

    @Override
    public String close() {
        return null;
    }
}
