package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.mpiexec.Ticket;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.remote.AgentMessage.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The launcher's end of one login: an ssh to one agent, or an srun to many. What concerns a whole world is sent once. */
final class AgentLine {
    /** The address of an agent that has its line to itself. */
    static final String SOLE = "-";

    interface Starter {
        LoginProcess start(List<String> addresses) throws IOException;
    }

    private final Starter starter;
    private final AgentWriter writer = new AgentWriter(AgentWriter.ALL);

    /** Does not change once the login has begun. */
    private final Map<String, RemoteSite> sites = new LinkedHashMap<>();

    private final Map<String, RelayedWorld> worlds = new ConcurrentHashMap<>();
    private final Set<String> finished = new HashSet<>();
    private final Set<String> withClassesSent = ConcurrentHashMap.newKeySet();
    private int closed;
    private boolean allInOrder = true;
    private boolean begun;
    private volatile @Nullable LoginProcess process;

    AgentLine(Starter starter) {
        this.starter = starter;
    }

    /** {@return false if it is too late for another host} */
    synchronized boolean add(String address, RemoteSite site) {
        if (!begun) {
            sites.put(address, site);
        }
        return !begun;
    }

    /** Begins to log in, unless it has already, and does not wait. */
    synchronized void begin() throws IOException {
        if (!begun) {
            LoginProcess started = starter.start(new ArrayList<>(sites.keySet()));
            begun = true;
            process = started;
            Thread.ofPlatform().daemon().name("verba-host").start(() -> listen(started));
        }
    }

    AgentWriter writer() {
        return writer;
    }

    /** Tells the agents of the server's world, unless they know it, and sends what was compiled for this class path. */
    void introduce(PmiServer server, String classPath) throws IOException {
        Ticket ticket = server.ticket(0);
        String jobId = ticket.job().id();
        if (!worlds.containsKey(jobId)) {
            worlds.put(jobId, new RelayedWorld(server, writer, sites.size() > 1));
            writer.send(
                    AgentWriter.ALL,
                    new AgentMessage(Kind.WORLD)
                            .with(jobId)
                            .with(ticket.job().secretHex())
                            .with(ticket.size()));
        }
        for (String owner : ClassFiles.owners(classPath)) {
            if (withClassesSent.add(owner)) {
                ClassFiles.send(owner, message -> writer.send(AgentWriter.ALL, message));
            }
        }
    }

    /** {@return null once it has been released} */
    @Nullable
    RelayedWorld world(String jobId) {
        return worlds.get(jobId);
    }

    void release(String jobId) {
        if (worlds.remove(jobId) != null) {
            writer.send(AgentWriter.ALL, new AgentMessage(Kind.RELEASE).with(jobId));
        }
    }

    /** {@return the login's last words and our advice, each on a new line, or nothing} */
    String details() {
        LoginProcess login = process;
        return login == null ? "" : login.details();
    }

    /** That agent has sent all, or is given up. After the last, the line is hung up. */
    synchronized void finished(String address) {
        finished.add(address);
        if (finished.size() == sites.size()) {
            writer.hangUp();
        }
    }

    /** Each site calls it once. After the last, the login is ended. */
    void close(boolean inOrder) throws InterruptedException {
        allInOrder &= inOrder;
        LoginProcess login = process;
        if (++closed == sites.size() && login != null) {
            login.stop(allInOrder);
        }
    }

    private void listen(LoginProcess login) {
        sites.values().forEach(RemoteSite::watch);
        try {
            AgentReader reader = new AgentReader(login.startAgents(), sites::containsKey);
            AgentReader.Received next = reader.receive();
            writer.open(login.toAgents()); // Any sooner, and a shell might read the messages with its script.
            for (; ; next = reader.receive()) {
                RemoteSite site = sites.get(next.address());
                if (site != null) {
                    site.handle(next.message());
                }
            }
        } catch (IOException | RuntimeException e) {
            String cause;
            try {
                cause = login.cause(e);
            } catch (InterruptedException _) {
                cause = e.toString();
            }
            for (RemoteSite site : sites.values()) {
                site.lose(cause);
            }
        }
    }
}
