package dev.verba.engine.group;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * An ordered set of processes. Immutable; no code outside this package knows which form it has. An operation on regular
 * groups takes time and memory by the number of their runs, and one on irregular groups by the number of members.
 */
public abstract sealed class ProcessGroup permits StridedGroup, RunsGroup, BitmapGroup, ListGroup {
    /** The rank of a process that is not a member. */
    public static final int ABSENT = -1;

    public static final ProcessGroup EMPTY = range(0, 0);

    public enum Likeness {
        SAME_ORDER,
        SAME_MEMBERS,
        DIFFERENT
    }

    ProcessGroup() {}

    /** {@return the peers {@code first}, {@code first + 1} and so on} */
    public static ProcessGroup range(int first, int size) {
        return new StridedGroup(first, 1, size);
    }

    /** {@return the group of these distinct peers} */
    public static ProcessGroup of(int... peers) {
        GroupBuilder builder = new GroupBuilder();
        for (int peer : peers) {
            builder.add(peer);
        }
        return builder.build();
    }

    public abstract int size();

    /** {@return this process's index for the member with that rank} */
    public abstract int peer(int rank);

    /** {@return the peer's rank, or {@link #ABSENT}} For many peers, {@link #ranksOf} is faster. */
    public abstract int rankOf(int peer);

    /** {@return about how many steps {@link #rankOf} takes} */
    abstract int searchCost();

    /** {@return the members in order, or nothing if the form does not keep them as runs} */
    List<StridedRun> runs() {
        return List.of();
    }

    final void forEachRun(Consumer<StridedRun> action) {
        if (runs().isEmpty()) {
            for (int rank = 0; rank < size(); rank++) {
                action.accept(StridedRun.of(peer(rank), 1, 1));
            }
        } else {
            runs().forEach(action);
        }
    }

    /** Adds the members that have these ranks. */
    void select(StridedRun ranks, GroupBuilder into) {
        for (int i = 0; i < ranks.size(); i++) {
            into.add(peer(ranks.at(i)));
        }
    }

    /** {@return the rank of each peer, or {@link #ABSENT}} */
    public final int[] ranksOf(int[] peers) {
        if ((long) peers.length * searchCost() <= 8L * ((long) size() + peers.length)) {
            int[] ranks = new int[peers.length];
            Arrays.setAll(ranks, i -> rankOf(peers[i]));
            return ranks;
        }
        int[] wanted = Arrays.stream(peers).sorted().toArray();
        int[] found = new int[wanted.length];
        Arrays.fill(found, ABSENT);
        for (int rank = 0; rank < size(); rank++) {
            int place = Arrays.binarySearch(wanted, peer(rank));
            if (place >= 0) {
                found[place] = rank;
            }
        }
        return Arrays.stream(peers)
                .map(peer -> found[Arrays.binarySearch(wanted, peer)])
                .toArray();
    }

    /** {@return the members whose ranks are the "peers" of the argument, in its order} */
    public final ProcessGroup include(ProcessGroup ranks) {
        GroupBuilder builder = new GroupBuilder();
        ranks.forEachRun(run -> select(run, builder));
        return builder.build();
    }

    /** {@return the members whose ranks are not among the "peers" of the argument} */
    public final ProcessGroup exclude(ProcessGroup ranks) {
        return include(range(0, size()).difference(ranks));
    }

    /** {@return these members, and then those of the other group that are new} */
    public final ProcessGroup union(ProcessGroup other) {
        GroupBuilder builder = new GroupBuilder();
        forEachRun(builder::add);
        other.difference(this).forEachRun(builder::add);
        return builder.build();
    }

    /** {@return the members that are also in the other group, in this group's order} */
    public final ProcessGroup intersection(ProcessGroup other) {
        return include(Sweep.covered(Overlap.between(this, other), size()));
    }

    /** {@return the members that are not in the other group} */
    public final ProcessGroup difference(ProcessGroup other) {
        return include(Sweep.uncovered(Overlap.between(this, other), size()));
    }

    public final boolean containsAll(ProcessGroup other) {
        return RankMapping.total(Overlap.between(this, other)) == other.size();
    }

    public final Likeness compare(ProcessGroup other) {
        if (size() != other.size()) {
            return Likeness.DIFFERENT;
        }
        List<RankMapping> shared = Overlap.between(this, other);
        if (RankMapping.total(shared) != size()) {
            return Likeness.DIFFERENT;
        }
        return shared.stream().allMatch(RankMapping::isIdentity) ? Likeness.SAME_ORDER : Likeness.SAME_MEMBERS;
    }
}
