package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Algorithm;
import dev.verba.engine.collective.schedule.Planner;

/**
 * Exchanges with the neighbours of a Cartesian grid one dimension after another, so that edges and corners travel on with the
 * later faces.
 *
 * <p>Cost: d·(α + 2·n·β) for d dimensions and faces of n bytes.
 */
public final class HaloExchange implements Algorithm {
    private final int[] sides;

    /** Blocks 2d and 2d + 1 are the lower and upper side of dimension d. A negative rank is no neighbour. */
    public HaloExchange(int[] sides) {
        this.sides = sides;
    }

    @Override
    public void plan(Planner plan) {
        for (int lower = 0; lower < sides.length; lower += 2) {
            for (int side = lower; side <= lower + 1; side++) {
                if (sides[side] >= 0) {
                    plan.receive(plan.output().block(side), sides[side]);
                }
            }
            // What goes up arrives from below, so it is sent first: both sides may be the same rank.
            for (int side = lower + 1; side >= lower; side--) {
                if (sides[side] >= 0) {
                    plan.send(plan.input().block(side), sides[side]);
                }
            }
            plan.fence();
        }
    }
}
