package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Blocks;
import dev.verba.engine.collective.schedule.Planner;
import java.util.List;

/**
 * A rank's neighbours in a tree along which whole segments pass.
 *
 * @param children in the order of sending, so the one with the most behind it is first
 */
record TreeNode(int parent, List<Integer> children) {
    /** The parent of the top. */
    static final int NONE = -1;

    void passDown(Planner plan) {
        if (parent != NONE) {
            plan.receive(plan.output(), parent);
            plan.fence();
        }
        for (int child : children) {
            plan.send(plan.output(), child);
        }
    }

    /** {@return where the combination of this subtree's inputs is} It has gone to the parent, if there is one. */
    Blocks combineUp(Planner plan) {
        Blocks sum = plan.input();
        if (!children.isEmpty()) {
            Blocks into = plan.isRoot() ? plan.output() : plan.newScratch();
            for (int child : children.reversed()) {
                plan.combine(sum, into, child);
                plan.fence();
                sum = into;
            }
        }
        if (parent != NONE) {
            plan.send(sum, parent);
        }
        return sum;
    }
}
