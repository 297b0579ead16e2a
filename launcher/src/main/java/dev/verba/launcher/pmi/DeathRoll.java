package dev.verba.launcher.pmi;

import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The dead of a job that outlives them, in their order. Each rank asks for them one by one. One thread at a time. */
final class DeathRoll {
    private final List<Integer> order = new ArrayList<>();
    private final BitSet dead = new BitSet();
    private final BitSet condemned = new BitSet();

    /** The ranks that have heard of every death so far. */
    private final Map<Integer, Consumer<PmiMessage>> waiting = new HashMap<>();

    int count() {
        return order.size();
    }

    boolean has(int rank) {
        return dead.get(rank);
    }

    void ask(int rank, int index, Consumer<PmiMessage> answer) {
        if (index < 0) {
            throw new IllegalArgumentException("a negative index");
        } else if (condemned.get(rank)) {
            answer.accept(notice(rank));
        } else if (index < order.size()) {
            answer.accept(notice(order.get(index)));
        } else {
            waiting.put(rank, answer);
        }
    }

    void add(int rank) {
        if (!dead.get(rank)) {
            dead.set(rank);
            order.add(rank);
            waiting.values().forEach(answer -> answer.accept(notice(rank)));
            waiting.clear();
        }
    }

    /** Tells the rank, and no other, that it is dead, on which it halts. */
    void condemn(int rank) {
        condemned.set(rank);
        Consumer<PmiMessage> answer = waiting.remove(rank);
        if (answer != null) {
            answer.accept(notice(rank));
        }
    }

    private static PmiMessage notice(int rank) {
        return PmiMessage.command("died").with("rank", rank);
    }
}
