package mpi;

import static mpi.LocalCalls.call;

import dev.verba.api.hook.MpiCall;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.group.RankRanges;
import dev.verba.engine.p2p.BufferedSends;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. A regular one takes the same few bytes whatever its size. No operation communicates. */
public final class Group implements Freeable {
    private static final int NO_OWNER = -1;

    private final boolean predefined;
    private final int owner;
    private @Nullable ProcessGroup members;

    /** The room for buffered sends of the session that it came from, which its communicators use. */
    final @Nullable BufferedSends sessionRoom;

    /** @param owner the process whose handle it is, which need not be the calling thread's */
    Group(ProcessGroup members, int owner, @Nullable BufferedSends sessionRoom) {
        this(members, owner, sessionRoom, false);
    }

    private Group(ProcessGroup members, int owner, @Nullable BufferedSends sessionRoom, boolean predefined) {
        this.owner = owner;
        this.sessionRoom = sessionRoom;
        this.members = members;
        this.predefined = predefined;
    }

    static Group empty() {
        return new Group(ProcessGroup.EMPTY, NO_OWNER, null, true);
    }

    private static Group derive(Group first, Group second, ProcessGroup members) {
        return new Group(
                members,
                first.owner != NO_OWNER ? first.owner : second.owner,
                first.sessionRoom != null ? first.sessionRoom : second.sessionRoom);
    }

    /** {@return the members of a group that is an argument} */
    static ProcessGroup membersOf(@Nullable Group group) {
        var members = group == null ? null : group.members;
        if (members == null) {
            throw new Mistake(MPI.ERR_GROUP, "The group is null or has been freed. Pass one that is in use.");
        }
        return members;
    }

    /** {@return whether an argument is a group with no members} One that is null or has been freed is not. */
    static boolean isEmpty(@Nullable Group group) {
        return group != null && group.members != null && group.members.size() == 0;
    }

    /** {@return the group of one of the session's process sets, such as {@code mpi://WORLD}} */
    @MpiCall("MPI_Group_from_session_pset")
    public static Group fromSessionPset(Session session, String psetName) throws MPIException {
        return call(() -> Mistake.requireGiven(session, MPI.ERR_SESSION, "session"))
                .groupOf(psetName);
    }

    /** {@return the number of members} */
    @MpiCall("MPI_Group_size")
    public int getSize() throws MPIException {
        return call(() -> membersOf(this).size());
    }

    /** {@return this process's rank, or {@link MPI#UNDEFINED} if it is not a member} */
    @MpiCall("MPI_Group_rank")
    public int getRank() throws MPIException {
        return call(() -> membersOf(this).size() == 0
                ? MPI.UNDEFINED
                : orUndefined(membersOf(this).rankOf(owner)));
    }

    private static int orUndefined(int rank) {
        return rank == ProcessGroup.ABSENT ? MPI.UNDEFINED : rank;
    }

    /** Frees the handle. Communicators made from it go on, and {@link MPI#GROUP_EMPTY} stays as it is. */
    @Override
    @MpiCall("MPI_Group_free")
    public void free() throws MPIException {
        call(() -> membersOf(this));
        if (!predefined) {
            members = null;
        }
    }

    /** {@return whether it has been freed} An empty group is not null. */
    @Override
    public boolean isNull() {
        return members == null;
    }

    /** {@return the rank in the second group of each of these members of the first, or {@link MPI#UNDEFINED}} */
    @MpiCall("MPI_Group_translate_ranks")
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return call(() -> {
            var from = membersOf(group1);
            int[] peers = Arrays.stream(Mistake.requireGiven(ranks1, MPI.ERR_ARG, "ranks1"))
                    .filter(rank -> rank != MPI.PROC_NULL)
                    .map(rank -> from.peer(requireRank(rank, from.size())))
                    .toArray();
            int[] found = membersOf(group2).ranksOf(peers);
            int[] ranks2 = new int[ranks1.length];
            int next = 0;
            for (int i = 0; i < ranks2.length; i++) {
                ranks2[i] = ranks1[i] == MPI.PROC_NULL ? MPI.PROC_NULL : orUndefined(found[next++]);
            }
            return ranks2;
        });
    }

    /** {@return {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}} */
    @MpiCall("MPI_Group_compare")
    public static int compare(Group group1, Group group2) throws MPIException {
        return call(() -> likeness(membersOf(group1), membersOf(group2)));
    }

    static int likeness(ProcessGroup one, dev.verba.engine.group.ProcessGroup other) {
        return switch (one.compare(other)) {
            case SAME_ORDER -> MPI.IDENT;
            case SAME_MEMBERS -> MPI.SIMILAR;
            case DIFFERENT -> MPI.UNEQUAL;
        };
    }

    /** {@return the members of the first group, and then those of the second that are new} */
    @MpiCall("MPI_Group_union")
    public static Group union(Group group1, Group group2) throws MPIException {
        return call(() -> derive(group1, group2, membersOf(group1).union(membersOf(group2))));
    }

    /** {@return the members of the first group that are in the second, in the order of the first} */
    @MpiCall("MPI_Group_intersection")
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return call(() -> derive(group1, group2, membersOf(group1).intersection(membersOf(group2))));
    }

    /** {@return the members of the first group that are not in the second} */
    @MpiCall("MPI_Group_difference")
    public static Group difference(Group group1, Group group2) throws MPIException {
        return call(() -> derive(group1, group2, membersOf(group1).difference(membersOf(group2))));
    }

    /** {@return the members with these distinct ranks, in this order} */
    @MpiCall("MPI_Group_incl")
    public Group incl(int[] ranks) throws MPIException {
        return call(() -> derive(this, this, membersOf(this).include(listed(ranks))));
    }

    /** {@return all members but those with these distinct ranks} */
    @MpiCall("MPI_Group_excl")
    public Group excl(int[] ranks) throws MPIException {
        return call(() -> derive(this, this, membersOf(this).exclude(listed(ranks))));
    }

    /** {@return the members in these ranges, each a first rank, a last rank and a stride, in this order} */
    @MpiCall("MPI_Group_range_incl")
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return call(() -> derive(this, this, membersOf(this).include(ranged(ranges))));
    }

    /** {@return all members but those in these ranges, each a first rank, a last rank and a stride} */
    @MpiCall("MPI_Group_range_excl")
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return call(() -> derive(this, this, membersOf(this).exclude(ranged(ranges))));
    }

    private ProcessGroup listed(int[] ranks) {
        int size = membersOf(this).size();
        RankRanges named = new RankRanges();
        for (int rank : Mistake.requireGiven(ranks, MPI.ERR_ARG, "ranks")) {
            named.add(requireRank(rank, size), 1, 1);
        }
        return distinct(named, size);
    }

    private ProcessGroup ranged(int[][] ranges) {
        int size = membersOf(this).size();
        RankRanges named = new RankRanges();
        for (int[] range : Mistake.requireGiven(ranges, MPI.ERR_ARG, "ranges")) {
            if (range == null || range.length < 3) {
                throw new Mistake(
                        MPI.ERR_ARG, "A range is " + Arrays.toString(range) + ". Give {first, last, stride}.");
            }
            int first = requireRank(range[0], size);
            int stride = range[2];
            long steps = stride == 0 ? -1 : Math.floorDiv((long) range[1] - first, stride);
            if (steps < 0) {
                throw new Mistake(
                        MPI.ERR_RANK,
                        "The stride " + stride + " does not lead from rank " + first + " to rank " + range[1]
                                + ". Give {first, last, stride}, with a negative stride to go down.");
            }
            requireRank((int) (first + steps * stride), size);
            named.add(first, stride, (int) steps + 1);
        }
        return distinct(named, size);
    }

    private static ProcessGroup distinct(RankRanges named, int size) {
        named.repeated(size).ifPresent(rank -> {
            throw new Mistake(MPI.ERR_RANK, "Rank " + rank + " is named twice. Name each rank once.");
        });
        return named.toGroup();
    }

    private static int requireRank(int rank, int size) {
        if (rank < 0 || rank >= size) {
            throw new Mistake(
                    MPI.ERR_RANK,
                    "Rank " + rank + " is named, but the group's size is " + size
                            + ". Use ranks from 0 and below that.");
        }
        return rank;
    }
}
