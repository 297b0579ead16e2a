package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;

/**
 * The ranks of each host gather its blocks. Each then fetches one share of the row from its like on the other hosts, and they gather
 * the shares. Every block enters every host once. Needs hosts with equally many, consecutive ranks.
 *
 * <p>Cost: (2·⌈lg q⌉ + ⌈lg h⌉)·α + 2·p·n·β for blocks of n bytes.
 */
public final class LanesAllGather implements Algorithm {
    @Override
    public void plan(Planner plan) {
        Blocks row = plan.output();
        plan.placeOwnBlock();
        Planner host = plan.host();
        Planner lane = plan.lane();
        Blocks hostsOwn = row.share(lane.rank(), lane.size());
        host.run(new DoublingAllGather(), hostsOwn, hostsOwn);
        HostAwareAllGather.exchange(lane, row.share(host.rank(), host.size()));
        host.run(new DoublingAllGather(), row, row);
    }
}
