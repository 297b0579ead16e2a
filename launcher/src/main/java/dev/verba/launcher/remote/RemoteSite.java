package dev.verba.launcher.remote;

import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.remote.AgentMessage.Kind;
import dev.verba.launcher.site.Launch;
import dev.verba.launcher.site.LaunchSite;
import dev.verba.launcher.site.SignalRules;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A host that is reached through its {@link Agent}. Orders wait in the line until that has started. */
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

    private record Rank(int number, PmiServer server, Fate fate) {}

    private final String name;
    private final AgentLine line;
    private final String address;
    private final int silenceSeconds;
    private final BiConsumer<String, LaunchSite> onSignal;
    private final Flows flows = new Flows(this::send);
    private final Watchdog watchdog;
    private final Map<Unit, Integer> hardware = new EnumMap<>(Unit.class);
    private final SequencedMap<Integer, Rank> running = new TreeMap<>();
    private @Nullable LaunchBatch batch;
    private boolean batchReadsInput;
    private int ranksStarted;
    private Stage stage = Stage.STARTING;

    /** Why the host is out of reach, and whether the job has been told. */
    private @Nullable String loss;

    private boolean lossIsKnown;

    /** {@code onSignal} hears of the signals that the agent gets. */
    RemoteSite(
            String name, AgentLine line, String address, int silenceSeconds, BiConsumer<String, LaunchSite> onSignal) {
        this.name = name;
        this.line = line;
        this.address = address;
        this.silenceSeconds = silenceSeconds;
        this.onSignal = onSignal;
        watchdog = new Watchdog(
                START_PATIENCE * silenceSeconds, seconds -> lose("nothing came from it for " + seconds + " s"));
    }

    /** {@return false if its line takes no more hosts} */
    boolean join(SignalRules rules) {
        boolean joined = line.add(address, this);
        if (joined) {
            send(new AgentMessage(Kind.WELCOME)
                    .with(name)
                    .with(rules.graceSeconds())
                    .with(rules.sparesChildren())
                    .with(rules.forwarded())
                    .with(silenceSeconds));
        }
        return joined;
    }

    /** Begins the login, if no other host on its line has. */
    void logIn() {
        try {
            line.begin();
        } catch (IOException e) {
            throw new UnreachableException("Cannot start ranks on " + name + ": " + e.getMessage());
        }
    }

    void watch() {
        watchdog.start();
    }

    private void send(AgentMessage message) {
        line.writer().send(address, message);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public synchronized int count(Unit unit) {
        logIn();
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
    public synchronized void start(Launch launch, PmiServer server, Outputs outputs, Fate fate) throws IOException {
        if (batch == null) {
            line.begin();
            line.introduce(server, launch.program().classPath());
            batch = new LaunchBatch(server.ticket(0).job().id(), ranksStarted);
        }
        batch.add(launch);
        batchReadsInput |= launch.readsInput();
        int id = ranksStarted++;
        flows.from(Flows.out(id), outputs.out(), outputs.onFailure());
        flows.from(Flows.err(id), outputs.err(), outputs.onFailure());
        running.put(id, new Rank(launch.rank(), server, fate));
    }

    @Override
    public synchronized void flush() throws IOException {
        if (loss != null) {
            announce(loss);
        } else if (batch != null) {
            send(batch.finish());
            if (batchReadsInput) {
                InputRelay.start(flows.to(Flows.INPUT));
            }
        }
        batch = null;
        batchReadsInput = false;
    }

    @Override
    public void signal(String signal, Semaphore sent) {
        line.writer().send(address, new AgentMessage(Kind.SIGNAL).with(signal), sent);
    }

    @Override
    public void release(String jobId) {
        line.release(jobId);
    }

    @Override
    public synchronized void end(boolean failed) {
        if (stage == Stage.STARTING) {
            lossIsKnown = true; // Nothing runs there yet, so the login is simply broken off.
            lose("the job ended first");
        } else {
            watchdog.limit(failed ? Math.min(silenceSeconds, SECONDS_AFTER_FAILURE) : silenceSeconds);
            running.clear();
            send(new AgentMessage(Kind.END));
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
        line.close(inOrder);
        flows.awaitIdle();
        return complaint;
    }

    private synchronized void await(Stage wanted) throws InterruptedException {
        while (stage.compareTo(wanted) < 0 && loss == null) {
            wait();
        }
    }

    synchronized void handle(AgentMessage message) throws IOException {
        watchdog.heard();
        switch (loss == null ? message.kind() : Kind.HEARTBEAT) {
            case HEARTBEAT -> {}
            case HARDWARE -> {
                for (Unit unit : Unit.values()) {
                    hardware.put(unit, message.number());
                }
                watchdog.limit(silenceSeconds);
                reach(Stage.RUNNING);
            }
            case EXITED, NOT_STARTED -> settle(running.remove(message.number()), message);
            case NOTICES, FETCH, REQUEST -> relay(line.world(message.text()), message);
            case DATA -> flows.onData(message);
            case TAKEN -> flows.onTaken(message);
            case SIGNAL -> {
                String signal = message.text();
                LightThreads.start("verba-signal", () -> onSignal.accept(signal, this));
            }
            case ENDED -> reach(Stage.ENDED);
            case DRAINED -> {
                flows.endAll();
                reach(Stage.DRAINED);
                line.finished(address);
            }
            case GONE -> lose("its agent ended with status " + message.text());
            default -> throw new IOException("the agent sent " + message.kind());
        }
    }

    private void settle(@Nullable Rank rank, AgentMessage message) {
        if (rank != null && message.kind() == Kind.EXITED) {
            int status = message.number();
            // The agent has answered the rank's last requests, but the server may not have heard of them yet.
            rank.server.execute(() -> rank.fate.exited(status));
        } else if (rank != null) {
            rank.fate.lost("rank " + rank.number + " could not be started on " + name + ": " + message.text());
        }
    }

    private void relay(@Nullable RelayedWorld world, AgentMessage message) {
        if (world != null) {
            switch (message.kind()) {
                case NOTICES -> world.onNotices(message);
                case FETCH -> world.onFetch(message);
                default -> world.onRequest(address, message);
            }
        }
    }

    private synchronized void reach(Stage next) {
        stage = next;
        notifyAll();
    }

    synchronized void lose(String cause) {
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
        loss = what + ": " + cause + "." + line.details();
        send(new AgentMessage(Kind.END)); // On a shared line it may still hear, and will get no end of file yet.
        line.finished(address);
        announce(loss);
        notifyAll();
    }

    /** A host whose ranks have all exited ends no job. */
    private void announce(String reason) {
        flows.endAll();
        lossIsKnown |= !running.isEmpty();
        running.values().forEach(rank -> rank.fate.lost(reason));
        running.clear();
    }
}
