package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Each block travels to its rank in hops of 1, 2, 4 and so on, one for each bit of the distance, and the blocks that
 * make a hop share a message. Works in place. Best for short blocks on many ranks.
 *
 * <p>Cost: ⌈lg p⌉·(α + n·β·p/2) for blocks of n bytes.
 */
public final class BruckAllToAll implements Algorithm {
    @Override
    public void plan(Planner plan) {
        int size = plan.size();
        int rounds = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
        plan.runInSegments(Math.max(1, (rounds + 1L) * (size / 2)));
        // Indexed by the whole distance that a block travels.
        Blocks[] held = new Blocks[size];
        for (int distance = 0; distance < size; distance++) {
            held[distance] = plan.input().block(plan.wrap(plan.rank() + distance));
        }
        Blocks outgoing = plan.newScratch(size / 2);
        for (int hop = 1; hop < size; hop *= 2) {
            Blocks incoming = plan.newScratch(size / 2);
            int count = 0;
            for (int distance = hop; distance < size; distance = (distance + 1) | hop) {
                plan.copy(held[distance], outgoing.block(count));
                held[distance] = incoming.block(count++);
            }
            plan.send(outgoing.slice(0, count), plan.wrap(plan.rank() + hop));
            plan.receive(incoming.slice(0, count), plan.wrap(plan.rank() - hop));
            plan.fence();
        }
        for (int distance = 0; distance < size; distance++) {
            plan.copy(held[distance], plan.output().block(plan.wrap(plan.rank() - distance)));
        }
    }
}
