package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.OtherJobs;
import dev.verba.engine.group.Communicator;
import dev.verba.engine.group.Group;
import dev.verba.engine.p2p.Send;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins two groups into an intercommunicator, and that into one group. The engine's lock is held. */
final class Bridging {
    private Bridging() {}

    /** One leader's way to the other. */
    interface Leaders extends AutoCloseable {
        /** {@return what the other leader gives at the same step} */
        byte[] swap(byte[] ours);

        @Override
        default void close() {}
    }

    /** {@return an intercommunicator, for which the leaders swap a context and their groups} Only a leader asks for the way. */
    static Intercomm connect(CommState local, int localLeader, Supplier<Leaders> way) {
        if (local.communicator.remote() != null) {
            throw new Mistake(MPI.ERR_COMM, "The local communicator is an intercommunicator. Merge it first.");
        }
        leader(local, localLeader, "local");
        List<Leaders> opened = new ArrayList<>();
        try {
            Communicator members = accept(local, fromLeader(local, localLeader, () -> {
                opened.add(way.get());
                return swapOffers(local, opened.getFirst());
            }));
            if (!Connections.spansJobs(local.rank, members)) {
                return local.bindChild(new Intercomm(), members, null, null);
            }
            // Held before the others can know of this rank, since they may be quick to leave again.
            OtherJobs jobs = local.rank.engine.otherJobs();
            jobs.hold(members.peers());
            try {
                byte[] ours = gatherCards(local);
                jobs.meet(
                        members.peers(),
                        fromLeader(local, localLeader, () -> opened.getFirst().swap(ours)));
                return local.bindChild(new Intercomm(), members, null, null);
            } finally {
                jobs.release(members.peers());
            }
        } finally {
            opened.forEach(Leaders::close);
        }
    }

    private static byte[] gatherCards(CommState local) {
        int cardBytes = OtherJobs.CARD_BYTES;
        byte[] cards = new byte[local.size * cardBytes];
        System.arraycopy(
                local.rank.engine.otherJobs().card(), 0, cards, local.communicator.rank() * cardBytes, cardBytes);
        local.run(CollectiveCalls.allGatherInPlace(local, cards, 0, cardBytes, MPI.BYTE));
        return cards;
    }

    /** {@return on every rank what the leader's step gives} If that fails, it does so on every rank. */
    private static byte[] fromLeader(CommState local, int leader, Supplier<byte[]> step) {
        byte[] result = new byte[0];
        Mistake refusal = null;
        if (local.communicator.rank() == leader) {
            try {
                result = step.get();
            } catch (Mistake e) {
                refusal = e;
                result = String.valueOf(e.getMessage()).getBytes(UTF_8);
            }
        }
        int[] lengthAndError = {result.length, refusal == null ? MPI.SUCCESS : refusal.errorClass};
        local.run(CollectiveCalls.broadcast(local, lengthAndError, 0, 2, MPI.INT, leader));
        result = Arrays.copyOf(result, lengthAndError[0]);
        local.run(CollectiveCalls.broadcast(local, result, 0, result.length, MPI.BYTE, leader));
        if (refusal != null) {
            throw refusal;
        }
        if (lengthAndError[1] != MPI.SUCCESS) {
            throw new Mistake(
                    lengthAndError[1],
                    "The call failed on the local leader, rank " + leader + ". " + new String(result, UTF_8));
        }
        return result;
    }

    /** {@return the way through a communicator that holds both leaders} */
    static Leaders through(@Nullable CommState peers, CommState local, int remoteLeader, int tag) {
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
        return ours -> {
            Send send = SetUp.startSend(peers, ours, ours.length, MPI.BYTE, remoteLeader, tag);
            byte[] theirs = SetUp.receiveBytes(peers, remoteLeader, peers.peerOfSource(remoteLeader), tag);
            SetUp.finish(peers, send);
            return theirs;
        };
    }

    /** {@return the context that both leaders choose, and then the other leader's group} */
    private static byte[] swapOffers(CommState local, Leaders leaders) {
        long context = SetUp.mint(local.rank);
        byte[] group = local.rank.engine.directory().encode(local.communicator.group());
        byte[] theirs = leaders.swap(ByteBuffer.allocate(Long.BYTES + group.length)
                .putLong(context)
                .put(group)
                .array());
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
        if (local.rank.engine.directory().hasMetOthers()) {
            local.rank
                    .engine
                    .otherJobs()
                    .forgetTheGone(); // One of them may be back, with a session after its Finalize.
        }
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
