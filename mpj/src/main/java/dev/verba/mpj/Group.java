package dev.verba.mpj;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. */
public class Group {
    /** Null for {@code GROUP_NULL}. */
    private final mpi.@Nullable Group core;

    Group(mpi.@Nullable Group core) {
        this.core = core;
    }

    static mpi.Group core(@Nullable Group group) {
        Job.requireJoined();
        if (group == null || group.core == null) {
            throw Errors.of(mpi.MPI.ERR_GROUP, "The group is null or MPI.GROUP_NULL. Pass a real one.");
        }
        return group.core;
    }

    /** Does nothing: the garbage collector does the work. */
    public void free() {}

    /** {@return the number of members} */
    public int Size() throws MPIException {
        return core(this).getSize();
    }

    /** {@return this process's rank, or {@code UNDEFINED} if it is not a member} */
    public int Rank() throws MPIException {
        return Numbers.shownRank(core(this).getRank());
    }

    /** {@return the rank in the second group of each of these members of the first, or {@code UNDEFINED}} */
    public static int[] Translate_ranks(Group from, int[] ranks, Group to) throws MPIException {
        int[] known = Arrays.stream(Errors.given(ranks, "array of ranks"))
                .map(rank -> rank == Numbers.PROC_NULL ? mpi.MPI.PROC_NULL : rank)
                .toArray();
        return Arrays.stream(mpi.Group.translateRanks(core(from), known, core(to)))
                .map(Numbers::shownRank)
                .toArray();
    }

    /** {@return {@code IDENT}, {@code SIMILAR} if only the order differs, or {@code UNEQUAL}} */
    public static int Compare(Group a, Group b) throws MPIException {
        return Numbers.shownLikeness(mpi.Group.compare(core(a), core(b)));
    }

    /** {@return the first group's members, and then the rest of the second's} */
    public static Group Union(Group a, Group b) throws MPIException {
        return new Group(mpi.Group.union(core(a), core(b)));
    }

    /** {@return the first group's members that are in the second} */
    public static Group Intersection(Group a, Group b) throws MPIException {
        return new Group(mpi.Group.intersection(core(a), core(b)));
    }

    /** {@return the first group's members that are not in the second} */
    public static Group Difference(Group a, Group b) throws MPIException {
        return new Group(mpi.Group.difference(core(a), core(b)));
    }

    /** {@return these members, in this order} */
    public Group Incl(int[] ranks) throws MPIException {
        return new Group(core(this).incl(ranks));
    }

    /** {@return all but these members} */
    public Group Excl(int[] ranks) throws MPIException {
        return new Group(core(this).excl(ranks));
    }

    /** {@return the members in these ranges, each a first rank, a last one and a stride} */
    public Group Range_incl(int[][] ranges) throws MPIException {
        return new Group(core(this).rangeIncl(ranges));
    }

    /** {@return all but the members in these ranges} */
    public Group Range_excl(int[][] ranges) throws MPIException {
        return new Group(core(this).rangeExcl(ranges));
    }
}
