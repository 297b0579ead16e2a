package dev.verba.datatype;

import dev.verba.datatype.memory.Lease;
import dev.verba.datatype.memory.NativeMemory;
import dev.verba.datatype.storage.Staging;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The bytes of memory that so many items cover. It holds their buffer. Safe for any thread. */
public final class Coverage {
    /** Of data in more pieces, only so many are compared, which bounds the memory that takes. */
    private static final int MAX_RUNS = 1 << 18;

    private final Cursor data = new Cursor();
    private final Plan plan;
    private final long firstItem;
    private final long low;
    private final long high;

    /** Where its runs start, and where they end, each in ascending order. Made on demand. */
    private long @Nullable [][] edges;

    /** Throws {@link DatatypeException} where {@link Cursor#openAt} does. */
    public Coverage(@Nullable Object buffer, long displacementBytes, long count, Plan plan) {
        this.plan = plan;
        data.openAt(buffer, displacementBytes, count, plan, false);
        firstItem = data.offset() - plan.firstByte;
        boolean empty = data.length() == 0;
        long lastItem = (count - 1) * plan.extent();
        low = empty ? 0 : data.memory.placeOf(firstItem + plan.trueLow + Math.min(0, lastItem));
        high = empty ? 0 : data.memory.placeOf(firstItem + plan.trueHigh + Math.max(0, lastItem) - 1) + 1;
    }

    /** {@return the array that it lies in, or null if it is off the heap} */
    public @Nullable Object home() {
        return data.memory.home();
    }

    /** {@return the address of its lowest byte, or that byte's offset in its {@link #home}} */
    public long low() {
        return low;
    }

    /** {@return the place after its highest byte} */
    public long high() {
        return high;
    }

    /** {@return whether some byte of data belongs to both} */
    @SuppressWarnings("ReferenceEquality")
    public boolean overlaps(Coverage other) {
        if (home() != other.home() || low >= other.high || other.low >= high) {
            return false;
        }
        long[][] ours = edges();
        long[][] theirs = other.edges();
        for (int i = 0, j = 0; i < ours[0].length && j < theirs[0].length; ) {
            if (ours[1][i] <= theirs[0][j]) {
                i++;
            } else if (theirs[1][j] <= ours[0][i]) {
                j++;
            } else {
                return true;
            }
        }
        return false;
    }

    /** Sorting starts and ends apart may pair them anew, but leaves the same bytes covered. */
    private synchronized long[][] edges() {
        if (edges == null) {
            long[] starts = new long[1];
            long[] ends = new long[1];
            int count = 0;
            for (Runs runs = new Runs(plan, 0, data.length()); count < MAX_RUNS && runs.next(); ) {
                long end = firstItem + runs.offset() + runs.length();
                for (long offset = end - runs.length(); offset < end && count < MAX_RUNS; count++) {
                    if (count == starts.length) {
                        starts = Arrays.copyOf(starts, 2 * count);
                        ends = Arrays.copyOf(ends, 2 * count);
                    }
                    long length = Math.min(end - offset, data.memory.runFrom(offset));
                    starts[count] = data.memory.placeOf(offset);
                    ends[count] = starts[count] + length;
                    offset += length;
                }
            }
            Arrays.sort(starts, 0, count);
            Arrays.sort(ends, 0, count);
            edges = new long[][] {Arrays.copyOf(starts, count), Arrays.copyOf(ends, count)};
        }
        return edges;
    }

    /** {@return a checksum of the data, gaps excluded, or -1 if its arena is closed or confined to another thread} */
    public synchronized long checksum() {
        Lease lease = data.lease();
        if (lease != null && !lease.isUsableHere()) {
            return -1;
        }
        CRC32C sum = new CRC32C();
        try (Staging area = Staging.take()) {
            long staging = area.address();
            var packed = NativeMemory.ALL.asSlice(staging, Staging.BYTES).asByteBuffer();
            data.seek(0);
            while (data.remaining() > 0) {

                int bytes = (int) Math.min(data.remaining(), Staging.BYTES);
                data.pack(staging, bytes);
                sum.update(packed.clear().limit(bytes));
            }
        }
        return data.isAlive() ? sum.getValue() : -1;
    }
}
