package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Blocks of equal length are collected up a binomial tree, in scratch memory. Best for short blocks on many ranks.
 *
 * <p>Cost: ⌈lg p⌉·α + (p − 1)·n·β for blocks of n bytes.
 */
public final class BinomialGather implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.runInSegments(plan.size());
        BinomialTree tree = BinomialTree.rootedAt(plan.root(), plan);
        if (tree.span() == 1 && !tree.isRoot()) {
            plan.send(plan.input().block(0), tree.parent().rank());
            return;
        }
        Blocks held = plan.newScratch(tree.span());
        for (BinomialTree child : tree.children()) {
            plan.receive(held.slice(child.place() - tree.place(), child.span()), child.rank());
        }
        if (!(tree.isRoot() && plan.isInPlace())) {
            plan.copy(plan.input().block(0), tree.isRoot() ? plan.output().block(plan.rank()) : held.block(0));
        }
        plan.fence();
        if (!tree.isRoot()) {
            plan.send(held, tree.parent().rank());
            return;
        }
        for (int place = 1; place < plan.size(); place++) {
            plan.copy(held.block(place), plan.output().block(plan.wrap(plan.root() + place)));
        }
    }
}
