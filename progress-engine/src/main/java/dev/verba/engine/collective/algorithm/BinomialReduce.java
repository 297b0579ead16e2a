package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Combines up a binomial tree. For a non-commutative operation the tree's top is rank 0, which keeps rank order, and
 * the result is sent on to the root. Best for short messages, and for two ranks.
 *
 * <p>Cost: ⌈lg p⌉·(α + n·β + n·γ).
 */
public final class BinomialReduce implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.cutVectorInto(1);
        plan.runInSegments();
        boolean isRoot = plan.rank() == plan.root();
        int top = plan.isCommutative() ? plan.root() : 0;
        BinomialTree tree = BinomialTree.rootedAt(top, plan);
        Blocks sum = tree.node().combineUp(plan);
        if (tree.isRoot() && isRoot) {
            plan.copy(sum, plan.output());
            return;
        }
        if (tree.isRoot()) {
            plan.send(sum, plan.root());
        }
        if (isRoot) {
            plan.fence();
            plan.receive(plan.output(), top);
        }
    }
}
