package dev.verba.launcher.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.ProcessMapping;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.function.Consumer;

/** The meaning of PMI-1's requests: one job's key-value space and barrier. Knows nothing of sockets. */
final class PmiService implements PmiHandler {
    private final String space;
    private final PmiListener listener;
    private final KeyValueSpace values;
    private final Map<Integer, Consumer<PmiMessage>> inBarrier = new HashMap<>();
    private final BitSet joined = new BitSet();
    private final int size;
    private final DeathRoll deaths = new DeathRoll();

    PmiService(String jobId, int[] hostOfRank, PmiListener listener) {
        this.space = jobId;
        this.listener = listener;
        this.size = hostOfRank.length;
        this.values = new KeyValueSpace(size, Map.of(ProcessMapping.KEY, ProcessMapping.describe(hostOfRank)));
    }

    @Override
    public void serve(int rank, PmiMessage request, Consumer<PmiMessage> answer) {
        switch (request.command()) {
            case "init" -> {
                if (!joined.get(rank)) {
                    listener.joined(rank);
                }
                answer.accept(init(joined, rank));
            }
            case "get_my_kvsname" -> answer.accept(nameOf(space));
            case "put" -> answer.accept(values.put(rank, request));
            case "get" -> answer.accept(values.get(request.field("key")));
            case "barrier_in" -> enterBarrier(rank, answer);
            case "finalize" -> {
                joined.clear(rank); // A session may join again after Finalize.
                listener.finished(rank);
                answer.accept(success("finalize_ack"));
            }
            case "abort" -> {
                String message = new String(PmiMessage.decode(request.field("message")), UTF_8);
                listener.aborted(rank, Integer.parseInt(request.field("exitcode")), message);
                if (!listener.grantsGrace()) {
                    answer.accept(success("abort_ack"));
                }
            }
            case "spawn" -> {
                String refusal = listener.spawn(rank, SpawnRequest.decode(PmiMessage.decode(request.field("request"))));
                answer.accept(success("spawn_result").with("refusal", PmiMessage.encode(refusal.getBytes(UTF_8))));
            }
            case "lifeline" -> listener.watching(rank, () -> answer.accept(PmiMessage.command("show_stacks")));
            case "stacks" -> {
                listener.stacks(rank, new String(PmiMessage.decode(request.field("text")), UTF_8));
                answer.accept(success("stacks_ack"));
            }
            case "tolerate" -> {
                listener.toleratesDeaths();
                answer.accept(success("tolerate_ack"));
            }
            case "outlive_children" -> {
                listener.outlivesChildren();
                answer.accept(success("outlive_children_ack"));
            }
            case "connected" -> {
                listener.connected(rank);
                answer.accept(success("connected_ack"));
            }
            case "death" -> deaths.ask(rank, Integer.parseInt(request.field("index")), answer);
            case "suspect" -> {
                int suspect = Integer.parseInt(request.field("rank"));
                if (suspect >= 0 && suspect < size) {
                    listener.lostLink(rank, suspect);
                }
                answer.accept(success("suspect_ack"));
            }
            default -> answer.accept(failure("error", "unknown request"));
        }
    }

    @Override
    public void serverFailed(Exception cause) {
        listener.serverFailed(cause);
    }

    static PmiMessage init(BitSet joined, int rank) {
        if (joined.get(rank)) {
            return failure("response_to_init", "this rank has joined the job already");
        }
        joined.set(rank);
        return success("response_to_init").with("pmi_version", 1).with("pmi_subversion", 1);
    }

    static PmiMessage nameOf(String space) {
        return success("my_kvsname").with("kvsname", space);
    }

    private void enterBarrier(int rank, Consumer<PmiMessage> answer) {
        if (!deaths.has(rank)) {
            inBarrier.put(rank, answer);
        }
        leaveBarrierIfFull();
    }

    @Override
    public void died(int rank) {
        deaths.add(rank);
        inBarrier.remove(rank);
        leaveBarrierIfFull();
    }

    @Override
    public void condemn(int rank) {
        deaths.condemn(rank);
    }

    private void leaveBarrierIfFull() {
        if (inBarrier.size() + deaths.count() == size) {
            values.commit();
            // The ranks behind one login share an answer.
            for (Consumer<PmiMessage> waiting : new HashSet<>(inBarrier.values())) {
                waiting.accept(success("barrier_out"));
            }
            inBarrier.clear();
        }
    }

    static PmiMessage success(String name) {
        return PmiMessage.command(name).with("rc", 0);
    }

    static PmiMessage failure(String name, String reason) {
        return PmiMessage.command(name).with("rc", -1).with("msg", reason.replace(' ', '_'));
    }
}
