package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Blocks of equal length are dealt out down a binomial tree, from scratch memory. Best for short blocks on many ranks.
 *
 * <p>Cost: ⌈lg p⌉·α + (p − 1)·n·β for blocks of n bytes.
 */
public final class BinomialScatter implements Algorithm {
    @Override
    public void plan(Planner plan) {
        plan.runInSegments(plan.size());
        BinomialTree tree = BinomialTree.rootedAt(plan.root(), plan);
        Blocks held = plan.newScratch(tree.span());
        if (tree.isRoot()) {
            for (int place = 1; place < plan.size(); place++) {
                plan.copy(plan.scatteredInput().block(plan.wrap(plan.root() + place)), held.block(place));
            }
        } else {
            plan.receive(held, tree.parent().rank());
            plan.fence();
        }
        for (BinomialTree child : tree.children().reversed()) {
            plan.send(held.slice(child.place() - tree.place(), child.span()), child.rank());
        }
        if (!(tree.isRoot() && plan.isInPlace())) {
            Blocks own = tree.isRoot() ? plan.scatteredInput().block(plan.rank()) : held.block(0);
            plan.copy(own, plan.output().block(0));
        }
    }
}
