package dev.verba.launcher.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.bootstrap.ProcessMapping;
import dev.verba.engine.bootstrap.SpawnRequest;
import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The meaning of PMI-1's requests: one job's key-value space and barrier. Knows nothing of sockets. */
final class PmiService implements PmiHandler {
    /** A rank publishes a few addresses, far below this. */
    private static final long MAX_CHARS_PER_RANK = 16 << 20;

    private final String space;
    private final PmiListener listener;
    private final Map<String, String> visible = new HashMap<>();
    private final Map<String, String> staged = new HashMap<>();
    private final Map<Integer, Consumer<PmiMessage>> inBarrier = new HashMap<>();
    private final BitSet joined = new BitSet();
    private final long[] storedChars;
    private final DeathRoll deaths = new DeathRoll();

    PmiService(String jobId, int[] hostOfRank, PmiListener listener) {
        this.space = jobId;
        this.listener = listener;
        this.storedChars = new long[hostOfRank.length];
        visible.put(ProcessMapping.KEY, ProcessMapping.describe(hostOfRank));
    }

    @Override
    public void serve(int rank, PmiMessage request, Consumer<PmiMessage> answer) {
        switch (request.command()) {
            case "init" -> answer.accept(init(rank));
            case "get_my_kvsname" -> answer.accept(success("my_kvsname").with("kvsname", space));
            case "put" -> answer.accept(put(rank, request.field("key"), request.field("value")));
            case "get" -> answer.accept(get(request.field("key")));
            case "barrier_in" -> enterBarrier(rank, answer);
            case "finalize" -> {
                joined.clear(rank); // A session may join again after Finalize.
                listener.finished(rank);
                answer.accept(success("finalize_ack"));
            }
            case "abort" -> {
                String message = new String(PmiMessage.decode(request.field("message")), UTF_8);
                listener.aborted(rank, Integer.parseInt(request.field("exitcode")), message);
                answer.accept(success("abort_ack"));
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
            case "death" -> deaths.ask(rank, Integer.parseInt(request.field("index")), answer);
            case "suspect" -> {
                int suspect = Integer.parseInt(request.field("rank"));
                if (suspect >= 0 && suspect < storedChars.length) {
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

    private PmiMessage init(int rank) {
        if (joined.get(rank)) {
            return failure("response_to_init", "this rank has joined the job already");
        }
        joined.set(rank);
        listener.joined(rank);
        return success("response_to_init").with("pmi_version", 1).with("pmi_subversion", 1);
    }

    private PmiMessage put(int rank, String key, String value) {
        storedChars[rank] += key.length() + value.length();
        if (storedChars[rank] > MAX_CHARS_PER_RANK) {
            return failure("put_result", "a rank may publish at most 16 MiB");
        }
        staged.put(key, value);
        return success("put_result");
    }

    private PmiMessage get(String key) {
        String value = visible.get(key);
        return value == null
                ? failure("get_result", "no such key")
                : success("get_result").with("value", value);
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
        if (inBarrier.size() + deaths.count() == storedChars.length) {
            visible.putAll(staged);
            staged.clear();
            for (Consumer<PmiMessage> waiting : inBarrier.values()) {
                waiting.accept(success("barrier_out"));
            }
            inBarrier.clear();
        }
    }

    private static PmiMessage success(String name) {
        return PmiMessage.command(name).with("rc", 0);
    }

    static PmiMessage failure(String name, String reason) {
        return PmiMessage.command(name).with("rc", -1).with("msg", reason.replace(' ', '_'));
    }
}
