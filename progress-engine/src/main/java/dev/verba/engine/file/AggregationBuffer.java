package dev.verba.engine.file;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static dev.verba.datatype.memory.NativeMemory.getByte;
import static dev.verba.datatype.memory.NativeMemory.getLong;
import static dev.verba.datatype.memory.NativeMemory.putLong;

import dev.verba.datatype.Cursor;
import dev.verba.engine.file.Disk.Manner;
import dev.verba.engine.memory.Scratch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregator's copy of the part of the file that some ranks' shares lie in. Messages go straight into it and out of
 * it, through each rank's view. Shares may overlap and may leave holes.
 */
final class AggregationBuffer {
    private static final int ONES_BYTES = 64 << 10;

    private record Covered(long offset, long end) {}

    private final Store store;
    private final Scratch scratch;
    private final List<Stretch> shares;
    private final long offset;
    private final long span;
    private final long address;
    private boolean manyCalls;

    /** @param shares at least one, and none empty */
    AggregationBuffer(Store store, Scratch scratch, List<Stretch> shares) {
        this.store = store;
        this.scratch = scratch;
        this.shares = shares;
        long low = Long.MAX_VALUE;
        long high = 0;
        for (Stretch share : shares) {
            low = Math.min(low, share.firstOffset());
            high = Math.max(high, share.endOffset());
        }
        offset = low;
        span = high - low;
        address = scratch.take(span);
    }

    void open(Cursor cursor, Stretch share) {
        share.open(cursor, address, offset);
    }

    /** {@return the task that fills it from the file} */
    Disk.Task reading() {
        List<Covered> runs = fewRuns();
        return Disk.lockless(() -> {
            for (Covered run : runs == null ? List.of(new Covered(offset, offset + span)) : runs) {
                store.readPadded(address + run.offset - offset, run.end - run.offset, run.offset);
            }
        });
    }

    /** {@return the task that writes the shares to the file} It takes all its memory now, inside the engine. */
    Disk.Task writing(boolean sieve) {
        List<Covered> runs = fewRuns();
        if (runs != null) {
            return locking(false, () -> runs.forEach(run -> write(run.offset - offset, run.end - offset)));
        }
        long mask = coverage();
        boolean holes = skip(mask, 0, true) < span;
        if (holes && sieve) {
            long old = scratch.take(span);
            return locking(true, () -> {
                fillHoles(mask, old);
                write(0, span);
            });
        }
        manyCalls = holes;
        return locking(false, () -> {
            for (long from = 0; from < span; ) {
                long to = skip(mask, from, true);
                write(from, to);
                from = skip(mask, to, false);
            }
        });
    }

    /** {@return how to run the task that was made last} */
    Manner manner() {
        return manyCalls ? Manner.LONG : store.mannerFor(span);
    }

    private Disk.Task locking(boolean exclusive, Runnable work) {
        return () -> store.locking(exclusive, offset, span, work);
    }

    private void write(long from, long to) {
        store.write(address + from, to - from, offset + from);
    }

    /** {@return the runs that the shares cover together, in order, or null if they are too many to list or to move} */
    private @Nullable List<Covered> fewRuns() {
        long most = 2 + span / Store.DENSE_BYTES;
        List<Covered> runs = new ArrayList<>();
        for (Stretch share : shares) {
            if (!share.forEachRun(
                    (at, bytes, _) -> runs.add(new Covered(at, at + bytes)) && runs.size() <= most + shares.size())) {
                return null;
            }
        }
        runs.sort(Comparator.comparingLong(Covered::offset));
        List<Covered> merged = new ArrayList<>();
        for (Covered run : runs) {
            if (merged.isEmpty() || merged.getLast().end < run.offset) {
                merged.add(run);
            } else {
                Covered last = merged.removeLast();
                merged.add(new Covered(last.offset, Math.max(last.end, run.end)));
            }
        }
        return merged.size() <= most ? merged : null;
    }

    /** {@return a mask with all bits set in each byte that a share covers} Counting bytes would miss overlaps. */
    private long coverage() {
        long mask = scratch.take(span);
        long onesBytes = Math.min(span, ONES_BYTES);
        long ones = scratch.take(onesBytes);
        ALL.asSlice(mask, span).fill((byte) 0);
        ALL.asSlice(ones, onesBytes).fill((byte) -1);
        Cursor cursor = new Cursor();
        for (Stretch share : shares) {
            share.open(cursor, mask, offset);
            while (cursor.remaining() > 0) {
                cursor.unpack(ones, Math.min(cursor.remaining(), onesBytes));
            }
        }
        return mask;
    }

    /** {@return the end of the covered bytes, or of the hole, that starts at {@code from}} */
    private long skip(long mask, long from, boolean covered) {
        long alike = covered ? -1 : 0;
        long at = from;
        while (at + Long.BYTES <= span && getLong(mask + at) == alike) {
            at += Long.BYTES;
        }
        while (at < span && getByte(mask + at) == alike) {
            at++;
        }
        return at;
    }

    private void fillHoles(long mask, long old) {
        store.readPadded(old, span, offset);
        for (long at = 0; at < span; at += Long.BYTES) {
            long covered = getLong(mask + at);
            putLong(address + at, (getLong(address + at) & covered) | (getLong(old + at) & ~covered));
        }
    }
}
