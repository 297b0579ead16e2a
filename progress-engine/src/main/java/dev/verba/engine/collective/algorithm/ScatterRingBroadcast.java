package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Scatters the data down a binomial tree, then passes the pieces round a ring, leaving out those that the next rank
 * already has. Best for long messages.
 *
 * <p>Cost: (⌈lg p⌉ + p − 1)·α + 2·n·β·(p − 1)/p. Each rank receives each byte once.
 */
public final class ScatterRingBroadcast implements Algorithm {
    @Override
    public void plan(Planner plan) {
        int size = plan.size();
        plan.cutVectorInto(size);
        plan.runInSegments();
        Blocks data = plan.output();
        BinomialTree tree = BinomialTree.rootedAt(plan.root(), plan);
        if (!tree.isRoot()) {
            plan.receive(
                    data.shares(tree.place(), tree.place() + tree.span(), size),
                    tree.parent().rank());
            plan.fence();
        }
        for (BinomialTree child : tree.children().reversed()) {
            plan.send(data.shares(child.place(), child.place() + child.span(), size), child.rank());
        }
        BinomialTree next = new BinomialTree(size, plan.root(), plan.wrap(tree.place() + 1));
        for (int round = 0; round < size - 1; round++) {
            int outgoing = plan.wrap(tree.place() - round);
            int incoming = plan.wrap(outgoing - 1);
            if (!wasScattered(outgoing, next)) {
                plan.send(data.share(outgoing, plan.size()), next.rank());
            }
            if (!wasScattered(incoming, tree)) {
                plan.receive(data.share(incoming, plan.size()), plan.wrap(plan.rank() - 1));
            }
            plan.fence();
        }
    }

    private static boolean wasScattered(int block, BinomialTree to) {
        return block >= to.place() && block < to.place() + to.span();
    }
}
