package dev.verba.engine.file;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Runs;

/**
 * The positions of a view from {@code start} up to {@code end}. Whatever finds or compares offsets needs it to be
 * {@linkplain #isAscending ascending}.
 */
record Stretch(ViewLayout view, long start, long end) {
    long bytes() {
        return end - start;
    }

    boolean isEmpty() {
        return start == end;
    }

    /** {@return whether each byte lies after the one before} The standard asks it of writers, and nearly of readers. */
    boolean isAscending() {
        return isEmpty() || view.isAscending(start, end);
    }

    long firstOffset() {
        return view.offsetOf(start);
    }

    long endOffset() {
        return view.offsetOf(end - 1) + 1;
    }

    Stretch first(long bytes) {
        return new Stretch(view, start, start + Math.min(bytes, bytes()));
    }

    Stretch after(long bytes) {
        return new Stretch(view, start + bytes, end);
    }

    /** {@return the part that lies before an offset} */
    Stretch before(long offset) {
        return new Stretch(view, start, positionAt(offset));
    }

    Stretch between(long lowOffset, long highOffset) {
        return new Stretch(view, positionAt(lowOffset), end).before(highOffset);
    }

    /** {@return the first position at or past an offset, or the end} */
    long positionAt(long offset) {
        if (isEmpty() || firstOffset() >= offset) {
            return start;
        }
        if (endOffset() <= offset) {
            return end;
        }
        long low = start;
        long high = end;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (view.offsetOf(middle) < offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    interface RunVisitor {
        /** {@return whether to go on} {@code done} is the bytes of the runs before this one. */
        boolean visit(long offset, long bytes, long done);
    }

    /** {@return whether the visitor saw every contiguous run, and was content} */
    boolean forEachRun(RunVisitor visitor) {
        for (Runs runs = view.runs(start, end); runs.next(); ) {
            if (!visitor.visit(view.displacement + runs.offset(), runs.length(), runs.position() - start)) {
                return false;
            }
        }
        return true;
    }

    /** {@return whether it has so many runs that moving them one by one costs more than moving the holes too} */
    boolean isFine() {
        long[] allowed = {2 + (endOffset() - firstOffset()) / Store.DENSE_BYTES};
        return !forEachRun((_, _, _) -> allowed[0]-- > 0);
    }

    /** {@return the cursor, opened on these bytes in a copy of the file from {@code offset} on at {@code address}} */
    Cursor open(Cursor cursor, long address, long offset) {
        view.open(cursor, address - offset, start, end);
        return cursor;
    }
}
