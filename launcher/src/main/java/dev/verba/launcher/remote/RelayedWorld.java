package dev.verba.launcher.remote;

import dev.verba.engine.bootstrap.pmi.PmiMessage;
import dev.verba.launcher.pmi.PmiServer;
import dev.verba.launcher.remote.AgentMessage.Kind;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Brings a world's PMI server what the agents on one line cannot settle by themselves, and them its answers. */
final class RelayedWorld {
    private final PmiServer server;
    private final String jobId;
    private final AgentWriter line;
    private final boolean shared;

    /** The keys whose values all agents on a shared line have had since the last barrier. The server's thread owns it. */
    private final Set<String> told = new HashSet<>();

    /** One object for all the ranks, so that the server answers it once. */
    private final Consumer<PmiMessage> leaveBarrier = this::leaveBarrier;

    RelayedWorld(PmiServer server, AgentWriter line, boolean shared) {
        this.server = server;
        this.jobId = server.ticket(0).job().id();
        this.line = line;
        this.shared = shared;
    }

    /** Takes the rest of a message of the kind {@code NOTICES}. */
    void onNotices(AgentMessage message) {
        for (int left = message.number(); left > 0; left--) {
            int rank = message.number();
            PmiMessage request = PmiMessage.parse(message.text());
            server.relay(rank, request, request.command().equals("barrier_in") ? leaveBarrier : _ -> {});
        }
    }

    void onFetch(AgentMessage message) {
        int rank = message.number();
        String key = message.text();
        server.relay(rank, PmiMessage.command("get").with("key", key), answer -> {
            if (!shared || told.add(key)) {
                line.send(
                        AgentWriter.ALL,
                        new AgentMessage(Kind.VALUE).with(jobId).with(key).with(answer.toString()));
            }
        });
    }

    void onRequest(String address, AgentMessage message) {
        int id = message.number();
        server.relay(
                message.number(),
                PmiMessage.parse(message.text()),
                answer -> line.send(
                        address, new AgentMessage(Kind.ANSWER).with(id).with(answer.toString())));
    }

    private void leaveBarrier(PmiMessage answer) {
        told.clear();
        line.send(AgentWriter.ALL, new AgentMessage(Kind.FENCED).with(jobId).with(answer.toString()));
    }
}
