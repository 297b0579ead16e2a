package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.datatype.Cursor;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.p2p.PartitionedReceive;
import dev.verba.engine.p2p.PartitionedSend;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Operation;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of partitioned messages. */
final class Partitions {
    /** Each partition is a message of its own. */
    static final int LIMIT = 1 << 20;

    private Partitions() {}

    static PartitionedSend send(
            CommState comm,
            @Nullable Object buffer,
            long offset,
            int partitions,
            long count,
            Datatype type,
            int dest,
            int tag) {
        int peer = peer(comm, dest, "destination", tag);
        Cursor data = open(buffer, offset, partitions, count, type, false);
        long context = comm.communicator.collectiveContext();
        return new PartitionedSend(
                comm.rank.messenger, data, partitions, peer, context, comm.communicator.rank(), tag, Hook.escort());
    }

    static PartitionedReceive receive(
            CommState comm,
            @Nullable Object buffer,
            long offset,
            int partitions,
            long count,
            Datatype type,
            int source,
            int tag) {
        int peer = peer(comm, source, "source", tag);
        Cursor data = open(buffer, offset, partitions, count, type, true);
        long context = comm.communicator.collectiveContext();
        return new PartitionedReceive(comm.rank.messenger, data, partitions, peer, context, source, tag, Hook.escort());
    }

    private static int peer(CommState comm, int rank, String role, int tag) {
        if (tag < 0) {
            throw new Mistake(MPI.ERR_TAG, "The tag is " + tag + ". Use 0 or more: there are no wildcards here.");
        }
        return rank == MPI.PROC_NULL ? Messenger.NOBODY : comm.peer(rank, role, ", or MPI.PROC_NULL");
    }

    private static Cursor open(
            @Nullable Object buffer, long offset, int partitions, long count, Datatype type, boolean writing) {
        if (partitions < 1 || partitions > LIMIT) {
            throw new Mistake(MPI.ERR_ARG, "There are " + partitions + " partitions. Use 1 to " + LIMIT + ".");
        }
        if (count < 0 || count > Long.MAX_VALUE / partitions) {
            throw new Mistake(MPI.ERR_COUNT, partitions + " partitions cannot have " + count + " items each.");
        }
        Cursor data = new Cursor();
        data.openAt(buffer, offset, partitions * count, Datatype.planOf(type), writing);
        return data;
    }

    static void markReady(@Nullable Operation active, int[] partitions) {
        if (!(active instanceof PartitionedSend send)) {
            throw new Mistake(MPI.ERR_REQUEST, "The request is no active partitioned send. Start one from pSendInit.");
        }
        Set<Integer> listed = new HashSet<>();
        for (int partition : partitions) {
            check(partition, send.partitions());
            if (send.isReady(partition) || !listed.add(partition)) {
                throw new Mistake(
                        MPI.ERR_ARG, "Partition " + partition + " is already ready. Mark each once for each start.");
            }
        }
        for (int partition : partitions) {
            send.send(partition);
        }
    }

    static Condition arrival(@Nullable Operation prepared, int partition) {
        if (!(prepared instanceof PartitionedReceive receive)) {
            throw new Mistake(MPI.ERR_REQUEST, "The request is no partitioned receive. Use one from pRecvInit.");
        }
        check(partition, receive.partitions());
        return () -> receive.hasArrived(partition);
    }

    private static void check(int partition, int partitions) {
        if (partition < 0 || partition >= partitions) {
            throw new Mistake(MPI.ERR_ARG, "The partition is " + partition + ". Use 0 to " + (partitions - 1) + ".");
        }
    }
}
