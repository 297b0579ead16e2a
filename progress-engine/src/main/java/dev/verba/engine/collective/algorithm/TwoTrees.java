package dev.verba.engine.collective.algorithm;

import dev.verba.engine.collective.schedule.Hosts;
import dev.verba.engine.collective.schedule.Planner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Two binary trees under the root, which the segments take in turn. A rank that has children in one is a leaf in the other, and so
 * is a host. So no rank and no card passes on more than the vector once.
 *
 * <p>Cost: (k + d)·(α + n·β/k) for k segments, where d is 2·lg p, and lg h more if hosts have several ranks.
 */
public final class TwoTrees {
    private final Hosts hosts;
    private final int root;
    private final boolean mirrored;

    private TwoTrees(Planner plan) {
        hosts = plan.hosts();
        root = plan.root();
        mirrored = plan.isOddSegment();
    }

    public static void broadcast(Planner plan) {
        inSegments(plan, node -> node.passDown(plan));
    }

    public static void reduce(Planner plan) {
        inSegments(plan, node -> node.combineUp(plan));
    }

    private static void inSegments(Planner plan, Consumer<TreeNode> pass) {
        plan.cutVectorInto(1);
        plan.runInSegments();
        TwoTrees tree = new TwoTrees(plan);
        pass.accept(plan.isCommutative() ? tree.byHosts(plan.rank()) : tree.inRankOrder(plan.rank(), plan.size()));
    }

    /** Each subtree is a run of ranks. The root may have two children in both trees, and hosts are not considered. */
    private TreeNode inRankOrder(int rank, int size) {
        int parent = TreeNode.NONE;
        int first = 0;
        int end = size;
        for (int top = root; top != rank; top = topOf(first, end)) {
            parent = top;
            first = rank < top ? first : top + 1;
            end = rank < top ? top : end;
        }
        List<Integer> children = new ArrayList<>();
        if (first < rank) {
            children.add(topOf(first, rank));
        }
        if (rank + 1 < end) {
            children.add(topOf(rank + 1, end));
        }
        return new TreeNode(parent, children);
    }

    /** Only odd ranks have children in one tree, and only even ones in the other. */
    private int topOf(int first, int end) {
        int middle = (first + end) >>> 1;
        return middle == first || (middle % 2 == 1) == mirrored ? middle : middle - 1;
    }

    /** The hosts are a heap under the root's, and so are the ranks of each. One tree numbers both backwards. */
    private TreeNode byHosts(int rank) {
        int place = placeOf(hosts.of(rank));
        List<Integer> members = members(place);
        int index = members.indexOf(rank);
        if (index < 0) {
            return new TreeNode(TreeNode.NONE, List.of(members.getFirst()));
        }
        List<Integer> served = served(place);
        List<Integer> children =
                served.subList(Math.min(2 * index, served.size()), Math.min(2 * index + 2, served.size()));
        int above = index > 0 ? place : place / 2;
        int parent = rank == root
                ? TreeNode.NONE
                : place == 0 && index == 0
                        ? root
                        : members(above).get(served(above).indexOf(rank) / 2);
        return new TreeNode(parent, children);
    }

    /** {@return the ranks that the host's members pass the data to, two each} Other hosts come early. */
    private List<Integer> served(int place) {
        List<Integer> members = members(place);
        List<Integer> served = new ArrayList<>(members.subList(1, members.size()));
        int slot = 0;
        for (int below = Math.max(1, 2 * place); below <= 2 * place + 1 && below < hosts.count(); below++) {
            served.add(Math.min(slot, served.size()), members(below).getFirst());
            slot += 2;
        }
        return served;
    }

    /** {@return the ranks of the host at that place} The root is one only if it is alone there. */
    private List<Integer> members(int place) {
        int[] ranks = hosts.ranksOn((hosts.of(root) + mirror(place)) % hosts.count());
        List<Integer> members = new ArrayList<>();
        for (int rank : ranks) {
            if (rank != root || ranks.length == 1) {
                members.add(rank);
            }
        }
        return mirrored ? members.reversed() : members;
    }

    private int placeOf(int host) {
        return mirror(Math.floorMod(host - hosts.of(root), hosts.count()));
    }

    private int mirror(int place) {
        return mirrored && place > 0 ? hosts.count() - place : place;
    }
}
