package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Arrivals are reported up a binomial tree, and the release goes down it. It takes twice the rounds of dissemination,
 * but far fewer messages, so it is best for many ranks.
 *
 * <p>Cost: 2·⌈lg p⌉·α, and 2·(p − 1) messages in all.
 */
public final class TreeBarrier implements Algorithm {
    @Override
    public void plan(Planner plan) {
        arrive(plan);
        release(plan);
    }

    /** Lets the root go on only when all have arrived. */
    static void arrive(Planner plan) {
        BinomialTree tree = BinomialTree.rootedAt(plan.root(), plan);
        for (BinomialTree child : tree.children()) {
            plan.receive(Blocks.NONE, child.rank());
        }
        plan.fence();
        if (!tree.isRoot()) {
            plan.send(Blocks.NONE, tree.parent().rank());
        }
    }

    /** Lets the others go on only after the root. */
    static void release(Planner plan) {
        BinomialTree tree = BinomialTree.rootedAt(plan.root(), plan);
        if (!tree.isRoot()) {
            plan.receive(Blocks.NONE, tree.parent().rank());
        }
        plan.fence();
        for (BinomialTree child : tree.children().reversed()) {
            plan.send(Blocks.NONE, child.rank());
        }
    }
}
