package mpi;

import dev.verba.engine.group.Communicator;
import dev.verba.engine.group.Group;
import dev.verba.engine.message.Send;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Joins two groups into an intercommunicator, and that into one group. The engine's lock is held. */
final class Bridging {
    private Bridging() {}

    /** The leaders swap a context and their groups over {@code peers}, which matters only to them. */
    static Communicator connect(
            CommState local, int localLeader, @Nullable CommState peers, int remoteLeader, int tag) {
        if (local.communicator.remote() != null) {
            throw new Mistake(MPI.ERR_COMM, "The local communicator is an intercommunicator. Merge it first.");
        }
        leader(local, localLeader, "local");
        boolean leads = local.communicator.rank() == localLeader;
        byte[] offer = new byte[0];
        Mistake refusal = null;
        if (leads) {
            try {
                offer = swapOffers(local, peers, remoteLeader, tag);
            } catch (Mistake e) {
                refusal = e;
            }
        }
        int[] lengthAndError = {offer.length, refusal == null ? MPI.SUCCESS : refusal.errorClass};
        local.run(CollectiveCalls.broadcast(local, lengthAndError, 2, MPI.INT, localLeader));
        if (refusal != null) {
            throw refusal;
        }
        if (lengthAndError[1] != MPI.SUCCESS) {
            throw new Mistake(
                    lengthAndError[1], "The call failed on the local leader, rank " + localLeader + ". See its error.");
        }
        offer = Arrays.copyOf(offer, lengthAndError[0]);
        local.run(CollectiveCalls.broadcast(local, offer, offer.length, MPI.BYTE, localLeader));
        return accept(local, offer);
    }

    /** {@return the context that both leaders choose, and then the other leader's group} */
    private static byte[] swapOffers(CommState local, @Nullable CommState peers, int remoteLeader, int tag) {
        if (peers == null) {
            throw new Mistake(
                    MPI.ERR_COMM, "The peer communicator is null on the leader. Use one that holds both leaders.");
        }
        CommState.checkTag(tag);
        if (local.communicator.group().rankOf(leader(peers, remoteLeader, "remote")) != Group.ABSENT) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "The remote leader, rank " + remoteLeader + ", is in the local group. Give the other group's"
                            + " leader, by its rank in the communicator on which this is called.");
        }
        long context = SetUp.mint(local.rank);
        byte[] group = local.rank.engine.directory().encode(local.communicator.group());
        byte[] ours = ByteBuffer.allocate(Long.BYTES + group.length)
                .putLong(context)
                .put(group)
                .array();
        Send send = SetUp.startSend(peers, ours, ours.length, MPI.BYTE, remoteLeader, tag);
        byte[] theirs = SetUp.receiveBytes(peers, remoteLeader, tag);
        SetUp.finish(peers, send);
        ByteBuffer head = ByteBuffer.wrap(theirs);
        head.putLong(0, Math.min(context, head.getLong(0)));
        return theirs;
    }

    private static int leader(CommState comm, int rank, String side) {
        if (rank < 0 || rank >= comm.peerCount) {
            throw new Mistake(
                    MPI.ERR_ARG, "The " + side + " leader is " + rank + ". Use 0 to " + (comm.peerCount - 1) + ".");
        }
        return comm.communicator.peers().peer(rank);
    }

    private static Communicator accept(CommState local, byte[] offer) {
        Group ours = local.communicator.group();
        Group theirs = local.rank.engine.directory().decode(Arrays.copyOfRange(offer, Long.BYTES, offer.length));
        Group shared = ours.intersection(theirs);
        if (shared.size() > 0) {
            throw new Mistake(
                    MPI.ERR_ARG,
                    "Rank " + ours.rankOf(shared.peer(0)) + " of the local group is in the remote group too."
                            + " Use groups that share no process.");
        }
        return new Communicator(
                SetUp.checked(ByteBuffer.wrap(offer).getLong()), ours, local.communicator.rank(), theirs);
    }

    static @Nullable Communicator merge(CommState comm, boolean high) {
        SetUp.Poll poll = new SetUp.Poll(comm, high ? 1 : 0);
        // Only the leaders' answers count, so that all agree on the order even if a group is of two minds.
        long ours = poll.answer(comm.firstLocalMember());
        long theirs = poll.answer(comm.firstRemoteMember());
        boolean localFirst = ours == theirs ? comm.firstLocalMember() == 0 : ours < theirs;
        return Subsets.among(
                comm, poll.context(), comm.communicator.bothSides(localFirst).group(), null);
    }
}
