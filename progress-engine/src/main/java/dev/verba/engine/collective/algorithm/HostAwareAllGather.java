package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;
import dev.verba.engine.collective.schedule.Way;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Each leader gathers its host's blocks, the leaders exchange them by doubling or, if long, round a ring, and each
 * broadcasts the whole row on its host. Every block enters every host once.
 *
 * <p>Cost: an all-gather among h ranks of q·n bytes each between hosts, with a message for each run of consecutive
 * ranks, and a gather and a broadcast of p·n bytes among q ranks within one.
 */
public final class HostAwareAllGather implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Blocks row = plan.output();
        plan.placeOwnBlock();
        Planner host = plan.host();
        int[] neighbours = plan.hosts().ranksOn(plan.hosts().of(plan.rank()));
        BinomialTree tree = BinomialTree.rootedAt(host.root(), host);
        for (BinomialTree child : tree.children()) {
            runs(row, subtree(child, neighbours)).forEach(run -> host.receive(run, child.rank()));
        }
        plan.fence();
        if (tree.isRoot()) {
            exchange(plan.leaders(), row);
        } else {
            runs(row, subtree(tree, neighbours))
                    .forEach(run -> host.send(run, tree.parent().rank()));
            plan.fence();
        }
        host.run(Ways.broadcast(plan.withinHosts()), row, row);
    }

    private static BitSet subtree(BinomialTree tree, int[] neighbours) {
        BitSet ranks = new BitSet();
        for (int place = tree.place(); place < tree.place() + tree.span(); place++) {
            ranks.set(neighbours[place]);
        }
        return ranks;
    }

    /** Of that part of the row, each leader holds the blocks of a run of hosts that starts at its own, and lengthens it every round. */
    static void exchange(Planner leaders, Blocks part) {
        int host = leaders.rank();
        boolean ring = leaders.betweenHosts() == Way.RING;
        for (int held = 1; held < leaders.size(); held += ring ? 1 : held) {
            int distance = ring ? 1 : held;
            int count = Math.min(distance, leaders.size() - held);
            for (Blocks run : runs(leaders, part, host + held - distance, count)) {
                leaders.send(run, leaders.wrap(host - distance));
            }
            for (Blocks run : runs(leaders, part, host + held, count)) {
                leaders.receive(run, leaders.wrap(host + distance));
            }
            leaders.fence();
        }
    }

    /** {@return the blocks of so many hosts, in as few pieces as can be} */
    private static List<Blocks> runs(Planner leaders, Blocks part, int firstHost, int hosts) {
        BitSet ranks = new BitSet();
        for (int host = firstHost; host < firstHost + hosts; host++) {
            for (int rank : leaders.hosts().ranksOn(leaders.wrap(host))) {
                ranks.set(rank);
            }
        }
        return runs(part, ranks.get(part.first(), part.first() + part.count()));
    }

    private static List<Blocks> runs(Blocks row, BitSet ranks) {
        List<Blocks> runs = new ArrayList<>();
        for (int first = ranks.nextSetBit(0); first >= 0; first = ranks.nextSetBit(ranks.nextClearBit(first))) {
            runs.add(row.slice(first, ranks.nextClearBit(first) - first));
        }
        return runs;
    }
}
