package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Sends to and receives from all neighbours at once. Blocks between the same two ranks match in their order.
 *
 * <p>Cost: α + d·n·β for d neighbours and blocks of n bytes.
 */
public final class NeighbourExchange implements Algorithm {
    private final int[] sources;
    private final int[] destinations;
    private final boolean cartesian;
    private final boolean sameForAll;

    /**
     * A negative rank is no neighbour, and its block is skipped.
     *
     * @param cartesian whether blocks 2d and 2d + 1 are the lower and upper side of dimension d
     * @param sameForAll whether the input is one block, for every destination
     */
    public NeighbourExchange(int[] sources, int[] destinations, boolean cartesian, boolean sameForAll) {
        this.sources = sources;
        this.destinations = destinations;
        this.cartesian = cartesian;
        this.sameForAll = sameForAll;
    }

    @Override
    public void plan(Planner plan) {
        for (int block = 0; block < sources.length; block++) {
            if (sources[block] >= 0) {
                plan.receive(plan.output().block(block), sources[block]);
            }
        }
        for (int turn = 0; turn < destinations.length; turn++) {
            // What goes up arrives from below, so it is sent first: both sides may be the same rank.
            int block = cartesian ? turn ^ 1 : turn;
            if (destinations[block] >= 0) {
                plan.send(plan.input().block(sameForAll ? 0 : block), destinations[block]);
            }
        }
    }
}
