package mpi;

import dev.verba.engine.group.Communicator;
import dev.verba.engine.group.ContextMint;
import dev.verba.engine.group.Group;
import dev.verba.engine.p2p.Arrival;
import dev.verba.engine.p2p.Receive;
import dev.verba.engine.p2p.Send;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Operation;
import java.util.Objects;

/** The messages by which ranks make a communicator. The engine's lock is held. */
final class SetUp {
    /** What a leader announces when it has no context left, so that every rank fails and none waits. */
    static final long NO_CONTEXT = 0;

    private SetUp() {}

    /** {@return a context for {@link #checked}} */
    static long mint(LocalRank rank) {
        ContextMint contexts = rank.engine.contexts();
        return contexts.isExhausted() ? NO_CONTEXT : contexts.next();
    }

    static long checked(long context) {
        if (context == NO_CONTEXT) {
            throw new Mistake(
                    MPI.ERR_OTHER,
                    "The leading rank has made 2^41 / (the job's size) communicators, which is the limit. Reuse them.");
        }
        return context;
    }

    /**
     * {@return a broadcast, ready to start, that leaves a new context in the array on both sides of the parent} Disjoint
     * communicators that are made together can share it.
     */
    static Operation announceContext(CommState parent, long[] context) {
        CommState all = parent.allMembers();
        if (all.communicator.rank() == 0) {
            context[0] = mint(all.rank);
        }
        return CollectiveCalls.broadcast(all, context, 0, 1, MPI.LONG, 0);
    }

    static long newContext(CommState parent) {
        long[] context = new long[1];
        parent.run(announceContext(parent, context));
        return checked(context[0]);
    }

    /** How the members of a group that has no communicator yet reach each other. They are named by their peers. */
    interface Relay {
        long receiveContext(int peer);

        void sendContext(int peer, long context);
    }

    /** {@return a communicator of the group, whose first member's new context goes down a binomial tree} */
    static Communicator handDown(LocalRank rank, Group group, int own, Relay relay) {
        long context = own == 0 ? mint(rank) : relay.receiveContext(group.peer(own - Integer.highestOneBit(own)));
        for (long step = Math.max(1, 2L * Integer.highestOneBit(own)); own + step < group.size(); step *= 2) {
            relay.sendContext(group.peer((int) (own + step)), context);
        }
        return new Communicator(checked(context), group, own, null);
    }

    /** What each rank of {@link CommState#allMembers} has said, and a new context. */
    static final class Poll {
        private final long[] pairs;

        Poll(CommState parent, long answer) {
            CommState all = parent.allMembers();
            int rank = all.communicator.rank();
            pairs = new long[2 * all.size];
            pairs[2 * rank] = answer;
            pairs[2 * rank + 1] = rank == 0 ? mint(all.rank) : NO_CONTEXT;
            all.run(CollectiveCalls.allGatherInPlace(all, pairs, 0, 2, MPI.LONG));
        }

        long answer(int rank) {
            return pairs[2 * rank];
        }

        long context() {
            return checked(pairs[1]);
        }
    }

    /** {@return a send that has been started, apart from the program's messages} */
    static Send startSend(CommState comm, Object array, int count, Datatype type, int dest, int tag) {
        Communicator members = comm.communicator;
        Send send = comm.rank.messenger.newSend();
        send.data().open(array, count, Datatype.planOf(type), false);
        send.address(members.peers().peer(dest), members.setUpContext(), members.rank(), tag, 0, false);
        send.start();
        return send;
    }

    static void finish(CommState comm, Send send) {
        comm.rank.progress.await(send);
        Outcomes.discard(send);
    }

    static void receive(CommState comm, Object array, int count, Datatype type, int source, int tag) {
        Receive receive = comm.rank.messenger.newReceive();
        receive.data().open(array, count, Datatype.planOf(type), true);
        receive.address(comm.communicator.setUpContext(), source, tag, comm.peerOfSource(source));
        comm.run(receive);
    }

    static byte[] receiveBytes(CommState comm, int source, int peer, int tag) {
        long context = comm.communicator.setUpContext();
        Condition arrived = () -> comm.rank.messenger.peek(context, source, tag) != null;
        comm.rank.progress.await(Condition.of(arrived, departures -> departures.sendsNoMore(peer)));
        Arrival message = Objects.requireNonNull(comm.rank.messenger.peek(context, source, tag));
        byte[] bytes = new byte[Math.toIntExact(message.bytes())];
        receive(comm, bytes, bytes.length, MPI.BYTE, source, tag);
        return bytes;
    }
}
