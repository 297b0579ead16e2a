package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Plan;
import dev.verba.engine.error.ErrorClass;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Operation;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks and marks the partitions of a message. */
public final class Partitions {
    /** Each partition is a message of its own. */
    public static final int LIMIT = 1 << 20;

    private Partitions() {}

    public static Cursor open(
            @Nullable Object buffer, long offset, int partitions, long count, Plan plan, boolean writing) {
        if (partitions < 1 || partitions > LIMIT) {
            throw new Mistake(ErrorClass.ARG, "There are " + partitions + " partitions. Use 1 to " + LIMIT + ".");
        }
        if (count < 0 || count > Long.MAX_VALUE / partitions) {
            throw new Mistake(ErrorClass.COUNT, partitions + " partitions cannot have " + count + " items each.");
        }
        Cursor data = new Cursor();
        data.openAt(buffer, offset, partitions * count, plan, writing);
        return data;
    }

    public static void markReady(@Nullable Operation active, int[] partitions) {
        if (!(active instanceof PartitionedSend send)) {
            throw new Mistake(
                    ErrorClass.REQUEST, "The request is no active partitioned send. Start one from pSendInit.");
        }
        Set<Integer> listed = new HashSet<>();
        for (int partition : partitions) {
            check(partition, send.partitions());
            if (send.isReady(partition) || !listed.add(partition)) {
                throw new Mistake(
                        ErrorClass.ARG, "Partition " + partition + " is already ready. Mark each once for each start.");
            }
        }
        for (int partition : partitions) {
            send.send(partition);
        }
    }

    public static Condition arrival(@Nullable Operation prepared, int partition) {
        if (!(prepared instanceof PartitionedReceive receive)) {
            throw new Mistake(ErrorClass.REQUEST, "The request is no partitioned receive. Use one from pRecvInit.");
        }
        check(partition, receive.partitions());
        return () -> receive.hasArrived(partition);
    }

    private static void check(int partition, int partitions) {
        if (partition < 0 || partition >= partitions) {
            throw new Mistake(ErrorClass.ARG, "The partition is " + partition + ". Use 0 to " + (partitions - 1) + ".");
        }
    }
}
