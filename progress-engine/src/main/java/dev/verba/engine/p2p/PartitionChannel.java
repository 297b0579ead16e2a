package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;

/**
 * What the two ends of a partitioned message agree on. The sender's first message, which is matched by the user's tag,
 * gives the size of its partitions and a run of tags, one for each. Both kinds of message name their sender by a
 * negative number, so that they meet no others in their context.
 */
final class PartitionChannel {
    private static final int FIRST_TAG = 0;
    private static final int PARTITIONS = 1;
    private static final int PARTITION_BYTES = 2;

    private final long[] fields = new long[3];

    static int offerSource(int rank) {
        return Integer.MIN_VALUE + 2 * rank;
    }

    static int dataSource(int rank) {
        return offerSource(rank) + 1;
    }

    void describe(int firstTag, int partitions, long partitionBytes) {
        fields[FIRST_TAG] = firstTag;
        fields[PARTITIONS] = partitions;
        fields[PARTITION_BYTES] = partitionBytes;
    }

    void open(Cursor cursor) {
        cursor.open(fields, fields.length, Type.of(Primitive.LONG).compile(), true);
    }

    int tag(int partition) {
        return (int) (fields[FIRST_TAG] + partition) & Integer.MAX_VALUE;
    }

    int partitions() {
        return (int) fields[PARTITIONS];
    }

    long partitionBytes() {
        return fields[PARTITION_BYTES];
    }
}
