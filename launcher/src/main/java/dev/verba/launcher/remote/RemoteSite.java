package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.mpiexec.Ticket;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.remote.AgentMessage.Kind;
import dev.verba.launcher.site.Launch;
import dev.verba.launcher.site.LaunchSite;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Another host, reached through its {@link Agent}. Orders wait in the line until that has started. */
public final class RemoteSite implements LaunchSite {
    /** A login and a JVM's start may take this many times as long as any later silence. */
    private static final int START_PATIENCE = 5;

    private static final int SECONDS_AFTER_FAILURE = 5;
    private static final int MAX_RANKS_SHOWN = 16;

    private enum Stage {
        STARTING,
        RUNNING,
        ENDED,
        DRAINED
    }

    private record Rank(int number, Fate fate) {}

    private final String name;
    private final int silenceSeconds;
    private final LoginProcess process;
    private final AgentChannel line;
    private final Flows flows;
    private final Watchdog watchdog;
    private final Map<String, PmiServer> servers = new ConcurrentHashMap<>();
    private final Map<Unit, Integer> hardware = new EnumMap<>(Unit.class);
    private final SequencedMap<Integer, Rank> running = new TreeMap<>();
    private int ranksStarted;
    private Stage stage = Stage.STARTING;

    /** Why the host is out of reach, and whether the job has been told. */
    private @Nullable String loss;

    private boolean lossIsKnown;

    private RemoteSite(Host host, Login login) throws IOException {
        name = host.name();
        silenceSeconds = login.silenceSeconds();
        process = new LoginProcess(login, host);
        line = process.line();
        flows = new Flows(line);
        watchdog = new Watchdog(
                START_PATIENCE * silenceSeconds, seconds -> lose("nothing came from it for " + seconds + " s"));
    }

    /** Begins to log in, and does not wait. */
    public static RemoteSite open(Host host, Login login) throws IOException {
        RemoteSite site = new RemoteSite(host, login);
        site.line.send(new AgentMessage(Kind.WELCOME).with(site.name).with(site.silenceSeconds));
        site.watchdog.start();
        Thread.ofPlatform().daemon().name("verba-host").start(site::listen);
        return site;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public synchronized int count(Unit unit) {
        try {
            await(Stage.RUNNING);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        Integer count = hardware.get(unit);
        if (count == null) {
            throw new UnreachableException(String.valueOf(loss));
        }
        return count;
    }

    @Override
    public synchronized Streams start(Launch launch, PmiServer server, Fate fate) throws IOException {
        Ticket ticket = server.ticket(launch.rank());
        String jobId = ticket.job().id();
        if (servers.put(jobId, server) == null) {
            line.send(new AgentMessage(Kind.WORLD)
                    .with(jobId)
                    .with(ticket.job().secretHex())
                    .with(ticket.size()));
            ClassFiles.send(jobId, line);
        }
        int id = ranksStarted++;
        // The agent has waited for the ends of lines already.
        Streams streams = new Streams(flows.from(Flows.out(id)), flows.from(Flows.err(id)), () -> false);
        running.put(id, new Rank(launch.rank(), fate));
        line.send(
                LaunchFields.write(launch, new AgentMessage(Kind.START).with(id).with(jobId)));
        if (loss != null) {
            announce(loss);
        } else if (launch.readsInput()) {
            InputRelay.start(flows.to(Flows.INPUT));
        }
        return streams;
    }

    @Override
    public void release(String jobId) {
        if (servers.remove(jobId) != null) {
            line.send(new AgentMessage(Kind.RELEASE).with(jobId));
        }
    }

    @Override
    public synchronized void end(boolean failed) {
        if (stage == Stage.STARTING) {
            lossIsKnown = true; // Nothing runs there yet, so the login is simply broken off.
            lose("the job ended first");
        } else {
            watchdog.limit(failed ? Math.min(silenceSeconds, SECONDS_AFTER_FAILURE) : silenceSeconds);
            running.clear();
            line.send(new AgentMessage(Kind.END));
        }
    }

    @Override
    public synchronized void awaitEnd() throws InterruptedException {
        await(Stage.ENDED);
    }

    @Override
    public @Nullable String close() throws InterruptedException {
        String complaint;
        boolean inOrder;
        synchronized (this) {
            await(Stage.DRAINED);
            inOrder = loss == null;
            complaint = lossIsKnown || ranksStarted == 0 ? null : loss;
        }
        process.stop(inOrder);
        return complaint;
    }

    private synchronized void await(Stage wanted) throws InterruptedException {
        while (stage.compareTo(wanted) < 0 && loss == null) {
            wait();
        }
    }

    private void listen() {
        try {
            process.awaitAgent();
            line.open();
            while (true) {
                handle(line.receive());
                watchdog.heard();
            }
        } catch (IOException | RuntimeException e) {
            try {
                lose(process.cause(e));
            } catch (InterruptedException _) {
                lose(e.toString());
            }
        }
    }

    private synchronized void handle(AgentMessage message) throws IOException {
        switch (message.kind()) {
            case HEARTBEAT -> {}
            case HARDWARE -> {
                for (Unit unit : Unit.values()) {
                    hardware.put(unit, message.number());
                }
                watchdog.heard();
                watchdog.limit(silenceSeconds);
                reach(Stage.RUNNING);
            }
            case EXITED, NOT_STARTED -> settle(running.remove(message.number()), message);
            case REQUEST -> relay(message.number(), servers.get(message.text()), message);
            case DATA -> flows.onData(message);
            case TAKEN -> flows.onTaken(message);
            case ENDED -> reach(Stage.ENDED);
            case DRAINED -> {
                reach(Stage.DRAINED);
                flows.endAll();
                line.hangUp();
            }
            default -> throw new IOException("the agent sent " + message.kind());
        }
    }

    private void settle(@Nullable Rank rank, AgentMessage message) {
        if (rank != null && message.kind() == Kind.EXITED) {
            rank.fate.exited(message.number());
        } else if (rank != null) {
            rank.fate.lost("rank " + rank.number + " could not be started on " + name + ": " + message.text());
        }
    }

    private void relay(int id, @Nullable PmiServer server, AgentMessage request) {
        if (server != null) {
            server.relay(
                    request.number(),
                    PmiMessage.parse(request.text()),
                    answer -> line.send(new AgentMessage(Kind.ANSWER).with(id).with(answer.toString())));
        }
    }

    private synchronized void reach(Stage next) {
        stage = next;
        notifyAll();
    }

    private synchronized void lose(String cause) {
        if (loss != null || stage == Stage.DRAINED) {
            return;
        }
        List<Rank> ranks = List.copyOf(running.values());
        String numbers = ranks.stream()
                .limit(MAX_RANKS_SHOWN)
                .map(rank -> "rank " + rank.number)
                .collect(Collectors.joining(", ", ", with ", ranks.size() > MAX_RANKS_SHOWN ? " and more," : ","));
        String what = stage == Stage.STARTING
                ? "Cannot start ranks on " + name
                : "The host " + name + (ranks.isEmpty() ? "" : numbers) + " was lost";
        loss = what + ": " + cause + "." + process.details();
        line.hangUp();
        announce(loss);
        notifyAll();
    }

    /** A host whose ranks have all exited ends no job. */
    private void announce(String reason) {
        flows.endAll();
        if (!running.isEmpty()) {
            lossIsKnown = true;
            running.values().forEach(rank -> rank.fate.lost(reason));
            running.clear();
        }
    }
}
