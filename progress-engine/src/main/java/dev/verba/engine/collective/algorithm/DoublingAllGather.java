package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;
import java.util.function.Consumer;

/**
 * Each rank holds a run of blocks that starts at its own, and doubles it every round with the run of the rank just past
 * its end. If p is a power of two, partners swap aligned runs instead, which never wrap round. Best for short blocks.
 *
 * <p>Cost: ⌈lg p⌉·α + (p − 1)·n·β for blocks of n bytes; a run that wraps round takes two messages.
 */
public final class DoublingAllGather implements Algorithm {
    @Override
    public void plan(Planner plan) {
        int rank = plan.rank();
        plan.placeOwnBlock();
        for (int held = 1; held < plan.size(); held *= 2) {
            if (Integer.bitCount(plan.size()) == 1) {
                plan.send(run(plan, rank & -held, held), rank ^ held);
                plan.receive(run(plan, (rank ^ held) & -held, held), rank ^ held);
            } else {
                int count = Math.min(held, plan.size() - held);
                int to = plan.wrap(rank - held);
                int from = plan.wrap(rank + held);
                forRun(plan, rank, count, run -> plan.send(run, to));
                forRun(plan, from, count, run -> plan.receive(run, from));
            }
            plan.fence();
        }
    }

    private static void forRun(Planner plan, int first, int count, Consumer<Blocks> step) {
        int beforeEnd = Math.min(count, plan.size() - first);
        step.accept(run(plan, first, beforeEnd));
        if (beforeEnd < count) {
            step.accept(run(plan, 0, count - beforeEnd));
        }
    }

    private static Blocks run(Planner plan, int first, int ranks) {
        return plan.output().shares(first, first + ranks, plan.size());
    }
}
