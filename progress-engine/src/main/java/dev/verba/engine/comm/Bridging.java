package dev.verba.engine.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.group.ProcessGroup;
import dev.verba.engine.membership.ConnectedJobs;
import dev.verba.engine.membership.LeaderLink;
import dev.verba.engine.p2p.BufferedSends;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins two groups into an intercommunicator. */
public final class Bridging {
    private Bridging() {}

    /** {@return an intercommunicator, for which the leaders swap a context and their groups} Only a leader asks for the way. */
    public static Communicator connect(Communicator local, int localLeader, Supplier<LeaderLink> way) {
        return connect(local, localLeader, way, local.sessionRoom());
    }

    /** Like {@link #connect}, between a job and those that it has spawned. */
    public static Communicator connectKin(Communicator local, int localLeader, Supplier<LeaderLink> way) {
        return connect(local, localLeader, way, local.sessionRoom(), true);
    }

    static Communicator connect(
            Communicator local, int localLeader, Supplier<LeaderLink> way, @Nullable BufferedSends session) {
        return connect(local, localLeader, way, session, false);
    }

    private static Communicator connect(
            Communicator local,
            int localLeader,
            Supplier<LeaderLink> way,
            @Nullable BufferedSends session,
            boolean ofKin) {
        if (local.remote() != null) {
            throw new Mistake(ErrorClass.COMM, "The local communicator is an intercommunicator. Merge it first.");
        }
        leader(local, localLeader, "local");
        List<LeaderLink> opened = new ArrayList<>();
        try {
            Communicator members = accept(local, fromLeader(local, localLeader, () -> {
                opened.add(way.get());
                return swapOffers(local, opened.getFirst());
            }));
            if (!members.spansJobs()) {
                return members.open(session, null);
            }
            // Held before the others can know of this rank, since they may be quick to leave again.
            ConnectedJobs jobs = local.services.otherJobs().get();
            jobs.hold(members.peers());
            try {
                byte[] ours = gatherCards(local, ofKin);
                jobs.meet(
                        members.peers(),
                        fromLeader(
                                local,
                                localLeader,
                                () -> swapCards(
                                        opened.getFirst(),
                                        ours,
                                        theirs -> ofKin ? "" : jobs.tryToMeet(members.peers(), theirs))));
                return members.open(session, null);
            } finally {
                jobs.release(members.peers());
            }
        } finally {
            opened.forEach(LeaderLink::close);
        }
    }

    /** {@return the other group's cards} If either leader cannot use them, both fail. */
    private static byte[] swapCards(LeaderLink leaders, byte[] ours, Function<byte[], String> trial) {
        byte[] theirs = leaders.swap(ours);
        String own = trial.apply(theirs);
        String other = new String(leaders.swap(own.getBytes(UTF_8)), UTF_8);
        if (!own.isEmpty() || !other.isEmpty()) {
            throw new Mistake(ErrorClass.PORT, own.isEmpty() ? other : own);
        }
        return theirs;
    }

    private static byte[] gatherCards(Communicator local, boolean ofKin) {
        int cardBytes = ConnectedJobs.CARD_BYTES;
        byte[] cards = new byte[local.size() * cardBytes];
        System.arraycopy(
                local.services.otherJobs().get().businessCard(ofKin), 0, cards, local.rank() * cardBytes, cardBytes);
        local.channel().run(local.channel().allGather(cards));
        return cards;
    }

    /** {@return on every rank what the leader's step gives} If that fails, it does so on every rank. */
    private static byte[] fromLeader(Communicator local, int leader, Supplier<byte[]> step) {
        byte[] result = new byte[0];
        Mistake refusal = null;
        if (local.rank() == leader) {
            try {
                result = step.get();
            } catch (Mistake e) {
                refusal = e;
                result = e.text().getBytes(UTF_8);
            }
        }
        int[] lengthAndError = {result.length, refusal == null ? ErrorClass.SUCCESS : refusal.errorClass};
        Channel channel = local.channel();
        channel.run(channel.broadcast(lengthAndError, leader));
        result = Arrays.copyOf(result, lengthAndError[0]);
        channel.run(channel.broadcast(result, leader));
        if (refusal != null) {
            throw refusal;
        }
        if (lengthAndError[1] != ErrorClass.SUCCESS) {
            throw new Mistake(
                    lengthAndError[1],
                    "The call failed on the local leader, rank " + leader + ". " + new String(result, UTF_8));
        }
        return result;
    }

    /** {@return the way through a communicator that holds both leaders} */
    public static LeaderLink through(@Nullable Communicator peers, Communicator local, int remoteLeader, int tag) {
        if (peers == null) {
            throw new Mistake(
                    ErrorClass.COMM, "The peer communicator is null on the leader. Use one that holds both leaders.");
        }
        int peer = leader(peers, remoteLeader, "remote");
        if (local.group().rankOf(peer) != ProcessGroup.ABSENT) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "The remote leader, rank " + remoteLeader + ", is in the local group. Give the other group's"
                            + " leader, by its rank in the communicator on which this is called.");
        }
        Channel channel = peers.channel();
        return ours -> channel.swap(channel.sendArray(ours, remoteLeader, tag), remoteLeader, peer, tag);
    }

    /** {@return the context that both leaders choose, and then the other leader's group} */
    private static byte[] swapOffers(Communicator local, LeaderLink leaders) {
        long context = local.services.mintContext();
        byte[] group = local.services.directory().encode(local.group());
        byte[] theirs = leaders.swap(ByteBuffer.allocate(Long.BYTES + group.length)
                .putLong(context)
                .put(group)
                .array());
        ByteBuffer head = ByteBuffer.wrap(theirs);
        head.putLong(0, Math.min(context, head.getLong(0)));
        return theirs;
    }

    private static int leader(Communicator comm, int rank, String side) {
        if (rank < 0 || rank >= comm.peers().size()) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "The " + side + " leader is " + rank + ". Use 0 to "
                            + (comm.peers().size() - 1) + ".");
        }
        return comm.peers().peer(rank);
    }

    private static Communicator accept(Communicator local, byte[] offer) {
        if (local.services.directory().hasMetOthers()) {
            // One of them may be back, with a session after its Finalize.
            local.services.otherJobs().get().forgetTheGone();
        }
        ProcessGroup ours = local.group();
        ProcessGroup theirs = local.services.directory().decode(Arrays.copyOfRange(offer, Long.BYTES, offer.length));
        ProcessGroup shared = ours.intersection(theirs);
        if (shared.size() > 0) {
            throw new Mistake(
                    ErrorClass.ARG,
                    "Rank " + ours.rankOf(shared.peer(0)) + " of the local group is in the remote group too."
                            + " Use groups that share no process.");
        }
        return new Communicator(
                local.services, Communicator.checked(ByteBuffer.wrap(offer).getLong()), ours, local.rank(), theirs);
    }
}
