package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.output.Sink;
import dev.verba.launcher.pmi.HostService;
import dev.verba.launcher.remote.AgentMessage.Kind;
import dev.verba.launcher.site.Launch;
import dev.verba.launcher.site.LaunchSite;
import dev.verba.launcher.site.LocalSite;
import dev.verba.launcher.site.SignalRules;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Stands in for the launcher on another host: it starts the ranks there, serves their PMI requests, and passes on their
 * output and their exits. It opens no port but on loopback. If the launcher goes or falls silent it ends the ranks
 * and exits.
 */
public final class Agent {
    /** The one argument with which {@code mpiexec} is an agent. */
    public static final String ARGUMENT = "--agent";

    /** The variable that tells an agent its address on its line. */
    static final String ADDRESS = "VERBA_LAUNCHER_NODE";

    /** Makes what starts the ranks, which in a test of scale are no processes. */
    interface SiteMaker {
        LaunchSite make(String name, SignalRules rules, Consumer<OutputStream> input) throws IOException;
    }

    private final Consumer<AgentMessage> line;
    private final Flows flows;
    private final SignalRules rules;
    private final int silenceSeconds;
    private final Watchdog watchdog;
    private final LaunchSite site;
    private final Map<String, HostService> worlds = new HashMap<>();
    private final Map<Integer, Consumer<PmiMessage>> unanswered = new ConcurrentHashMap<>();
    private final AtomicInteger requests = new AtomicInteger();
    private boolean ending;

    private Agent(Consumer<AgentMessage> line, AgentMessage welcome, SiteMaker sites) throws IOException {
        this.line = line;
        this.flows = new Flows(line);
        String name = welcome.text();
        this.rules = new SignalRules(welcome.number(), welcome.flag(), welcome.texts());
        this.silenceSeconds = welcome.number();
        this.site = sites.make(name, rules, this::feed);
        this.watchdog =
                new Watchdog(silenceSeconds, seconds -> quit("it heard nothing from mpiexec for " + seconds + " s"));
    }

    /** Serves the launcher on standard input and output, until that hangs up. */
    public static void run() {
        run(LocalSite::new);
    }

    static void run(SiteMaker sites) {
        String address = System.getenv().getOrDefault(ADDRESS, AgentLine.SOLE);
        AgentWriter writer = new AgentWriter(address);
        AgentReader reader = new AgentReader(System.in, to -> to.equals(address) || to.equals(AgentWriter.ALL));
        try {
            writer.open(new FileOutputStream(FileDescriptor.out));
            AgentMessage welcome;
            do {
                welcome = reader.receive().message();
            } while (welcome.kind() == Kind.HEARTBEAT);
            new Agent(message -> writer.send(address, message), welcome, sites).serve(reader);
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

    private void serve(AgentReader reader) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::clearUp, "verba-signal"));
        // Slurm signals a job's steps, which need not be on every host. The launcher sees that each host gets it once.
        rules.handleWarnings(signal -> line.accept(new AgentMessage(Kind.SIGNAL).with(signal)));
        watchdog.start();
        AgentMessage hardware = new AgentMessage(Kind.HARDWARE);
        for (Unit unit : Unit.values()) {
            hardware.with(site.count(unit));
        }
        line.accept(hardware);
        while (true) {
            AgentMessage message = reader.receive().message();
            watchdog.heard();
            switch (message.kind()) {
                case HEARTBEAT -> {}
                case DATA -> flows.onData(message);
                case TAKEN -> flows.onTaken(message);
                case ANSWER ->
                    Objects.requireNonNull(unanswered.remove(message.number()))
                            .accept(PmiMessage.parse(message.text()));
                case SIGNAL -> signal(message.text());
                default -> {
                    if (!ending) { // Other hosts on the line may go on.
                        obey(message);
                    }
                }
            }
        }
    }

    private void obey(AgentMessage order) throws IOException {
        switch (order.kind()) {
            case WORLD -> open(new JobIdentity(order.text(), order.text()), order.number());
            case CLASS_FILE -> ClassFiles.store(order, site::adopt);
            case START -> start(world(order), order.number(), LaunchBatch.read(order));
            case VALUE, FENCED -> {
                HostService world = worlds.get(order.text());
                if (world != null && order.kind() == Kind.VALUE) {
                    world.learn(order.text(), PmiMessage.parse(order.text()));
                } else if (world != null) {
                    world.leaveBarrier(PmiMessage.parse(order.text()));
                }
            }
            case RELEASE -> {
                String jobId = order.text();
                Objects.requireNonNull(worlds.remove(jobId)).server().close();
                site.release(jobId);
            }
            case END -> {
                ending = true;
                new Thread(this::end, "verba-end").start();
            }
            default -> throw new IOException("mpiexec sent " + order.kind());
        }
    }

    private HostService world(AgentMessage order) {
        return Objects.requireNonNull(worlds.get(order.text()));
    }

    /** A launcher that has stopped itself sends no heartbeats. If it dies then, the line's end shows it. */
    private void signal(String signal) {
        if (signal.equals(SignalRules.STOP) || signal.equals(SignalRules.CONTINUE)) {
            watchdog.limit(signal.equals(SignalRules.STOP) ? Integer.MAX_VALUE : silenceSeconds);
        }
        site.signal(signal, new Semaphore(0));
    }

    private void open(JobIdentity job, int size) throws IOException {
        site.adopt(job.id());
        worlds.put(job.id(), HostService.start(job, size, new HostService.Launcher() {
            @Override
            public void tell(List<HostService.Request> answered) {
                AgentMessage message =
                        new AgentMessage(Kind.NOTICES).with(job.id()).with(answered.size());
                answered.forEach(
                        each -> message.with(each.rank()).with(each.line().toString()));
                line.accept(message);
            }

            @Override
            public void fetch(int rank, String key) {
                line.accept(
                        new AgentMessage(Kind.FETCH).with(job.id()).with(rank).with(key));
            }

            @Override
            public void serve(int rank, PmiMessage request, Consumer<PmiMessage> answer) {
                int id = requests.incrementAndGet();
                unanswered.put(id, answer);
                line.accept(new AgentMessage(Kind.REQUEST)
                        .with(job.id())
                        .with(id)
                        .with(rank)
                        .with(request.toString()));
            }

            @Override
            public void serverFailed(Exception cause) {
                quit(cause.toString());
            }
        }));
    }

    private void start(HostService world, int firstId, List<Launch> launches) {
        world.expect(launches.stream().map(Launch::rank).toList());
        for (int index = 0; index < launches.size(); index++) {
            start(world, firstId + index, launches.get(index));
            watchdog.heard(); // Heartbeats wait unread meanwhile.
        }
    }

    private void start(HostService world, int id, Launch launch) {
        int rank = launch.rank();
        LaunchSite.Fate fate = new LaunchSite.Fate() {
            @Override
            public void exited(int status) {
                line.accept(new AgentMessage(Kind.EXITED).with(id).with(status));
                world.forget(rank);
            }

            @Override
            public void lost(String reason) {
                line.accept(new AgentMessage(Kind.NOT_STARTED).with(id).with(reason));
                world.forget(rank);
            }
        };
        LaunchSite.Outputs outputs = new LaunchSite.Outputs(
                flows.to(Flows.out(id)), flows.to(Flows.err(id)), cause -> quit(cause.toString()));
        try {
            site.start(launch, world.server(), outputs, fate);
        } catch (IOException | InvalidPathException e) {
            fate.lost(String.valueOf(e.getMessage()));
        }
    }

    /** A rank need not read all of its input, so a failure is no news. */
    private void feed(OutputStream rank) {
        Sink input = new Sink() {
            @Override
            public void write(byte[] bytes, int length) throws IOException {
                rank.write(bytes, 0, length);
                rank.flush();
            }

            @Override
            @SuppressWarnings("EmptyCatch")
            public void close() {
                try {
                    rank.close();
                } catch (IOException _) {
                }
            }
        };
        flows.from(Flows.INPUT, input, _ -> {});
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

    /** Runs beside the reader, which the last of the output still needs. */
    private void end() {
        try {
            clearUp();
            line.accept(new AgentMessage(Kind.ENDED));
            site.close();
            line.accept(new AgentMessage(Kind.DRAINED));
            for (HostService world : worlds.values()) {
                world.server().close();
            }
        } catch (IOException | InterruptedException e) {
            quit(e.toString());
        }
    }
}
