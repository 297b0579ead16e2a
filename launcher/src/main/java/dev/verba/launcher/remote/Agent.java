package dev.verba.launcher.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.output.Pump;
import dev.verba.launcher.pmi.PmiHandler;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.remote.AgentMessage.Kind;
import dev.verba.launcher.site.LaunchSite;
import dev.verba.launcher.site.LocalSite;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Stands in for the launcher on another host: it starts the ranks there, and passes on their output, their exits and
 * their PMI requests. It opens no port but on loopback. If the launcher goes or falls silent it ends the ranks
 * and exits.
 */
public final class Agent {
    /** The one argument with which {@code mpiexec} is an agent. */
    public static final String ARGUMENT = "--agent";

    private final AgentChannel line;
    private final Flows flows;
    private final Watchdog watchdog;
    private final LocalSite site;
    private final Map<String, PmiServer> servers = new HashMap<>();
    private final Map<Integer, Consumer<PmiMessage>> unanswered = new ConcurrentHashMap<>();
    private final AtomicInteger requests = new AtomicInteger();
    private final List<Pump> pumps = new ArrayList<>();

    private Agent(AgentChannel line, AgentMessage welcome) throws IOException {
        this.line = line;
        this.flows = new Flows(line);
        this.site = new LocalSite(welcome.text(), flows.from(Flows.INPUT));
        this.watchdog =
                new Watchdog(welcome.number(), seconds -> quit("it heard nothing from mpiexec for " + seconds + " s"));
    }

    /** Serves the launcher on standard input and output, until that hangs up. */
    public static void run() {
        OutputStream out = new FileOutputStream(FileDescriptor.out);
        AgentChannel line = new AgentChannel(System.in, out);
        try {
            out.write(("\n" + AgentChannel.GREETING + "\n").getBytes(US_ASCII));
            line.open();
            new Agent(line, line.receive()).serve();
        } catch (EOFException e) {
            System.exit(0);
        } catch (IOException | RuntimeException e) {
            quit(e.toString());
        }
    }

    private static void quit(String reason) {
        System.err.println("The agent gave up: " + reason);
        System.exit(1);
    }

    private void serve() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::clearUp, "verba-signal"));
        watchdog.start();
        AgentMessage hardware = new AgentMessage(Kind.HARDWARE);
        for (Unit unit : Unit.values()) {
            hardware.with(site.count(unit));
        }
        line.send(hardware);
        while (true) {
            AgentMessage message = line.receive();
            watchdog.heard();
            switch (message.kind()) {
                case HEARTBEAT -> {}
                case WORLD -> open(new JobIdentity(message.text(), message.text()), message.number());
                case CLASS_FILE -> ClassFiles.store(message);
                case START -> start(message.number(), message.text(), message);
                case ANSWER ->
                    Objects.requireNonNull(unanswered.remove(message.number()))
                            .accept(PmiMessage.parse(message.text()));
                case DATA -> flows.onData(message);
                case TAKEN -> flows.onTaken(message);
                case RELEASE -> release(message.text());
                case END -> new Thread(this::end, "verba-end").start();
                default -> throw new IOException("mpiexec sent " + message.kind());
            }
        }
    }

    private void open(JobIdentity job, int size) throws IOException {
        site.adopt(job.id());
        servers.put(job.id(), PmiServer.start(job, size, new PmiHandler() {
            @Override
            public void serve(int rank, PmiMessage request, Consumer<PmiMessage> answer) {
                int id = requests.incrementAndGet();
                unanswered.put(id, answer);
                line.send(new AgentMessage(Kind.REQUEST)
                        .with(id)
                        .with(job.id())
                        .with(rank)
                        .with(request.toString()));
            }

            @Override
            public void serverFailed(Exception cause) {
                quit(cause.toString());
            }
        }));
    }

    private void start(int id, String jobId, AgentMessage launch) {
        LaunchSite.Fate fate = new LaunchSite.Fate() {
            @Override
            public void exited(int status) {
                line.send(new AgentMessage(Kind.EXITED).with(id).with(status));
            }

            @Override
            public void lost(String reason) {
                line.send(new AgentMessage(Kind.NOT_STARTED).with(id).with(reason));
            }
        };
        try {
            LaunchSite.Streams streams =
                    site.start(LaunchFields.read(launch), Objects.requireNonNull(servers.get(jobId)), fate);
            Consumer<IOException> onFailure = cause -> quit(cause.toString());
            pumps.add(Pump.start(streams.out(), streams.mayGoOn(), flows.to(Flows.out(id)), onFailure));
            pumps.add(Pump.start(streams.err(), streams.mayGoOn(), flows.to(Flows.err(id)), onFailure));
        } catch (IOException | InvalidPathException e) {
            fate.lost(String.valueOf(e.getMessage()));
        }
    }

    private void release(String jobId) throws IOException {
        Objects.requireNonNull(servers.remove(jobId)).close();
        site.release(jobId);
        pumps.removeIf(Pump::hasEnded);
    }

    /** The reaper would do it too, but Slurm kills that as soon as the agent has gone. */
    private synchronized void clearUp() {
        try {
            site.end(false);
            site.awaitEnd();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Runs beside the reader, which the last of the output still needs. No order comes after this one. */
    private void end() {
        try {
            clearUp();
            line.send(new AgentMessage(Kind.ENDED));
            Pump.finish(pumps);
            line.send(new AgentMessage(Kind.DRAINED));
            for (PmiServer server : servers.values()) {
                server.close();
            }
        } catch (IOException | InterruptedException e) {
            quit(e.toString());
        }
    }
}
