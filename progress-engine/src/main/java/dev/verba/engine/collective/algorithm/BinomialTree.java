package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Planner;
import java.util.ArrayList;
import java.util.List;

/**
 * One rank's place in a binomial tree. Places count from the root, and each subtree holds consecutive places.
 *
 * @param place this rank's distance from the root
 */
record BinomialTree(int size, int root, int place) {
    static BinomialTree rootedAt(int root, Planner plan) {
        return new BinomialTree(plan.size(), root, plan.wrap(plan.rank() - root));
    }

    boolean isRoot() {
        return place == 0;
    }

    int rank() {
        return (root + place) % size;
    }

    BinomialTree parent() {
        return new BinomialTree(size, root, place - Integer.lowestOneBit(place));
    }

    /** {@return the number of places in this subtree, its own included} */
    int span() {
        return isRoot() ? size : Math.min(Integer.lowestOneBit(place), size - place);
    }

    TreeNode node() {
        List<Integer> below = new ArrayList<>();
        for (BinomialTree child : children()) {
            below.addFirst(child.rank());
        }
        return new TreeNode(isRoot() ? TreeNode.NONE : parent().rank(), below);
    }

    /** {@return the children, the nearest and smallest first} */
    List<BinomialTree> children() {
        List<BinomialTree> children = new ArrayList<>();
        for (int distance = 1; distance < span(); distance *= 2) {
            children.add(new BinomialTree(size, root, place + distance));
        }
        return children;
    }
}
