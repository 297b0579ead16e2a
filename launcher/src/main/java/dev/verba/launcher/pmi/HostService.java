package dev.verba.launcher.pmi;

import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An agent's PMI service for one world. It answers its ranks itself, and turns to the launcher once for each barrier and
 * once for each value of another host. Its public methods are safe for any thread.
 */
public final class HostService {
    public record Request(int rank, PmiMessage line) {}

    /** The launcher, which also serves whatever is not PMI-1's own. */
    public interface Launcher extends PmiHandler {
        /** Passes on requests of which only a barrier needs an answer, through {@link #leaveBarrier}. */
        void tell(List<Request> requests);

        /** Asks for a value, which comes through {@link #learn}. */
        void fetch(int rank, String key);
    }

    private final String space;
    private final Launcher launcher;
    private final PmiServer server;
    private final KeyValueSpace own;
    private final BitSet joined = new BitSet();

    /** The answers for other hosts' keys, which hold until the next barrier. */
    private final Map<String, PmiMessage> fetched = new HashMap<>();

    private final Map<String, List<Consumer<PmiMessage>>> fetching = new HashMap<>();
    private final BitSet living = new BitSet();
    private final BitSet notInBarrier = new BitSet();
    private final List<Consumer<PmiMessage>> inBarrier = new ArrayList<>();

    /** The puts and arrivals that go to the launcher once all have arrived. */
    private final List<Request> untold = new ArrayList<>();

    private HostService(JobIdentity job, int size, Launcher launcher) throws IOException {
        this.space = job.id();
        this.launcher = launcher;
        this.own = new KeyValueSpace(size, Map.of());
        this.server = PmiServer.start(job, size, new PmiHandler() {
            @Override
            public void serve(int rank, PmiMessage request, Consumer<PmiMessage> answer) {
                answer(rank, request, answer);
            }

            @Override
            public void serverFailed(Exception cause) {
                launcher.serverFailed(cause);
            }
        });
    }

    public static HostService start(JobIdentity job, int size, Launcher launcher) throws IOException {
        return new HostService(job, size, launcher);
    }

    public PmiServer server() {
        return server;
    }

    /** Names the host's ranks, before any of them starts. */
    public synchronized void expect(List<Integer> ranks) {
        ranks.forEach(living::set);
        notInBarrier.or(living);
    }

    /** The rank has exited, so no barrier waits for it here. Whether one does at all is the launcher's to say. */
    public synchronized void forget(int rank) {
        living.clear(rank);
        arrive(rank);
    }

    public void learn(String key, PmiMessage answer) {
        server.execute(() -> {
            fetched.put(key, answer);
            fetching.getOrDefault(key, List.of()).forEach(waiting -> waiting.accept(answer));
            fetching.remove(key);
        });
    }

    public void leaveBarrier(PmiMessage answer) {
        server.execute(() -> release(answer));
    }

    private synchronized void release(PmiMessage answer) {
        own.commit();
        fetched.clear();
        notInBarrier.or(living);
        inBarrier.forEach(waiting -> waiting.accept(answer));
        inBarrier.clear();
    }

    private synchronized void answer(int rank, PmiMessage request, Consumer<PmiMessage> answer) {
        switch (request.command()) {
            case "init" -> {
                if (!joined.get(rank)) {
                    launcher.tell(List.of(new Request(rank, request)));
                }
                answer.accept(PmiService.init(joined, rank));
            }
            case "get_my_kvsname" -> answer.accept(PmiService.nameOf(space));
            case "put" -> {
                PmiMessage result = own.put(rank, request);
                if (result.succeeded()) {
                    untold.add(new Request(rank, request));
                }
                answer.accept(result);
            }
            case "get" -> get(rank, request.field("key"), answer);
            case "barrier_in" -> {
                untold.add(new Request(rank, request));
                inBarrier.add(answer);
                arrive(rank);
            }
            case "finalize" -> {
                joined.clear(rank);
                launcher.tell(List.of(new Request(rank, request)));
                answer.accept(PmiService.success("finalize_ack"));
            }
            default -> launcher.serve(rank, request, answer);
        }
    }

    private void get(int rank, String key, Consumer<PmiMessage> answer) {
        PmiMessage here = own.get(key);
        PmiMessage known = here.succeeded() ? here : fetched.get(key);
        if (known != null) {
            answer.accept(known);
            return;
        }
        if (!fetching.containsKey(key)) {
            launcher.fetch(rank, key);
        }
        fetching.computeIfAbsent(key, _ -> new ArrayList<>()).add(answer);
    }

    private void arrive(int rank) {
        notInBarrier.clear(rank);
        if (notInBarrier.isEmpty() && !untold.isEmpty()) {
            launcher.tell(List.copyOf(untold));
            untold.clear();
        }
    }
}
