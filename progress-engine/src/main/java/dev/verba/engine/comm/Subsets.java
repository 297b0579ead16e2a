package dev.verba.engine.comm;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.group.ProcessGroup;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the communicators whose members come from another. Null means "not a member". */
public final class Subsets {
    /** The colour of a rank that joins none. */
    public static final int UNDEFINED = -32766;

    /** Handed down in place of a context by a rank whose parent has died, so that none below it waits. */
    private static final long LOST_CONTEXT = -1;

    private Subsets() {}

    /** What each rank of {@link Communicator#allMembers} has said, and a new context. */
    private static final class Poll {
        final long context;

        /** Where each side begins. */
        final int local;

        final int remote;
        private final long[] pairs;

        Poll(Communicator parent, long answer) {
            Communicator all = parent.allMembers();
            pairs = all.channel()
                    .exchange(answer, all.rank() == 0 ? all.services.mintContext() : RankServices.NO_CONTEXT);
            context = Communicator.checked(pairs[1]);
            local = all.rank() - parent.rank();
            remote = local == 0 ? parent.size() : 0;
        }

        long answer(int rank) {
            return pairs[2 * rank];
        }
    }

    public static @Nullable Communicator split(Communicator parent, int colour, int key) {
        if (colour < 0 && colour != UNDEFINED) {
            throw new Mistake(ErrorClass.ARG, "The colour is " + colour + ". Use 0 or more, or MPI.UNDEFINED.");
        }
        Poll poll = new Poll(parent, ((long) key << Integer.SIZE) | Integer.toUnsignedLong(colour));
        if (colour == UNDEFINED) {
            return null;
        }
        ProcessGroup local = coloured(parent.group(), poll, poll.local, colour);
        ProcessGroup remote = parent.remote() == null ? null : coloured(parent.peers(), poll, poll.remote, colour);
        return remote != null && remote.size() == 0 ? null : parent.child(poll.context, local, remote, null);
    }

    /** {@return the members that gave this colour, by key and then by rank} */
    private static ProcessGroup coloured(ProcessGroup side, Poll poll, int firstAnswer, int colour) {
        return ProcessGroup.of(IntStream.range(0, side.size())
                .filter(rank -> (int) poll.answer(firstAnswer + rank) == colour)
                .mapToLong(rank -> ((poll.answer(firstAnswer + rank) >> Integer.SIZE) << Integer.SIZE) | rank)
                .sorted()
                .mapToInt(keyAndRank -> side.peer((int) keyAndRank))
                .toArray());
    }

    /** Joins both sides of an intercommunicator. */
    public static @Nullable Communicator merge(Communicator parent, boolean high) {
        Poll poll = new Poll(parent, high ? 1 : 0);
        // Only the leaders' answers count, so that all agree on the order even if a group is of two minds.
        long ours = poll.answer(poll.local);
        long theirs = poll.answer(poll.remote);
        boolean localFirst = ours == theirs ? poll.local == 0 : ours < theirs;
        ProcessGroup all = localFirst
                ? parent.group().union(parent.peers())
                : parent.peers().union(parent.group());
        return parent.child(poll.context, all, null, null);
    }

    /** Every rank of the parent calls it. */
    public static @Nullable Communicator create(Communicator parent, ProcessGroup group) {
        int rank = rankInSubset(parent, group);
        return parent.remote() == null
                ? parent.child(parent.newContext(), group, null, null)
                : split(parent, rank == ProcessGroup.ABSENT ? UNDEFINED : 0, rank);
    }

    /** Only the group calls it, so its leader's context travels on the parent's channel. */
    public static @Nullable Communicator createAlone(Communicator parent, ProcessGroup group, int tag) {
        int rank = rankInSubset(parent, group);
        return rank == ProcessGroup.ABSENT
                ? null
                : parent.child(
                        handDown(parent.channel(), group, rank, parent.group()::rankOf, _ -> tag), group, null, null);
    }

    /** {@return the first member's new context, which goes down a binomial tree} Source and tag follow from the sender's peer. */
    static long handDown(Channel channel, ProcessGroup group, int own, IntUnaryOperator source, IntUnaryOperator tag) {
        long[] context = {own == 0 ? channel.services().mintContext() : RankServices.NO_CONTEXT};
        Mistake interruption = null;
        if (own > 0) {
            int above = group.peer(own - Integer.highestOneBit(own));
            try {
                channel.awaitArray(context, source.applyAsInt(above), above, tag.applyAsInt(above));
            } catch (Mistake e) {
                interruption = e;
                context[0] = LOST_CONTEXT;
            }
        }
        int self = group.peer(own);
        for (long step = Math.max(1, 2L * Integer.highestOneBit(own)); own + step < group.size(); step *= 2) {
            var _ = channel.runDespiteFailures(channel.sendAs(
                    source.applyAsInt(self), context, group.peer((int) (own + step)), tag.applyAsInt(self)));
        }
        if (context[0] == LOST_CONTEXT) {
            throw interruption != null
                    ? interruption
                    : new Mistake(ErrorClass.PROC_FAILED, "A member of the group has died. Use a group of the living.");
        }
        return Communicator.checked(context[0]);
    }

    /** {@return the first ranks of the parent, in their order, with the topology} */
    public static @Nullable Communicator layOut(Communicator parent, VirtualTopology topology) {
        ProcessGroup leading = parent.group().include(ProcessGroup.range(0, topology.ranksUsed(parent.size())));
        return parent.child(parent.newContext(), leading, null, topology);
    }

    /** {@return the part of the parent's grid through this rank that has only the dimensions that remain} */
    public static @Nullable Communicator subGrid(Communicator parent, Grid grid, boolean[] remain) {
        ProcessGroup part = parent.group().include(grid.ranksOfSub(remain, parent.rank()));
        return parent.child(parent.newContext(), part, null, grid.sub(remain));
    }

    private static int rankInSubset(Communicator parent, ProcessGroup group) {
        if (!parent.group().containsAll(group)) {
            ProcessGroup strangers = group.difference(parent.group());
            throw new Mistake(
                    ErrorClass.GROUP,
                    "Rank " + group.rankOf(strangers.peer(0)) + " of the group is not in the communicator."
                            + " Use a part of the communicator's own group.");
        }
        return group.rankOf(parent.services.bootstrap().rank());
    }
}
