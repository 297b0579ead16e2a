package dev.verba.datatype;

import dev.verba.datatype.DatatypeException.Problem;

/**
 * Walks the contiguous runs that a range of a plan's packed stream occupies, in stream order, with items following one
 * another for as long as the range needs. Runs that touch come as one. It needs no buffer, and expands nothing.
 *
 * {@snippet :
 * for (Runs runs = new Runs(filetype, from, bytes); runs.next(); ) {
 *     write(displacement + runs.offset(), runs.length());
 * }
 * }
 */
public final class Runs {
    private final Plan plan;
    private final long end;
    private long position;
    private long offset;
    private long length;

    /** @throws DatatypeException if the range is negative, lies in a type with no data, or reaches past 64 bits */
    public Runs(Plan plan, long fromByte, long bytes) {
        if (fromByte < 0 || bytes < 0) {
            throw Refusals.negative(bytes < 0 ? "number of bytes" : "position", bytes < 0 ? bytes : fromByte);
        }
        if (bytes > 0) {
            requireReachable(plan, fromByte, bytes);
        }
        this.plan = plan;
        position = fromByte;
        end = fromByte + bytes;
    }

    private static void requireReachable(Plan plan, long fromByte, long bytes) {
        if (plan.size() == 0) {
            throw new DatatypeException(
                    Problem.TYPE, "The type has no data, so " + bytes + " bytes have no place in it. Use another.");
        }
        try {
            long items = Math.ceilDiv(Math.addExact(fromByte, bytes), plan.size());
            long lastItem = Math.multiplyExact(items - 1, plan.extent());
            long _ = Math.multiplyExact(items, plan.size());
            long _ = Math.addExact(lastItem, lastItem < 0 ? plan.trueLow : plan.trueHigh);
        } catch (ArithmeticException e) {
            throw new DatatypeException(
                    Problem.ARGUMENT,
                    "The offsets of " + bytes + " bytes from byte " + fromByte + " of items of size " + plan.size()
                            + " and extent " + plan.extent() + " overflow 64 bits. Use a smaller position or count.");
        }
    }

    /** Moves to the next run, or to the first. {@return false if there is none} */
    public boolean next() {
        position += length;
        length = 0;
        if (position == end) {
            return false;
        }
        offset = plan.offsetOf(position);
        do {
            length += Math.min(end - position - length, plan.items.runFrom(position + length));
        } while (position + length < end && plan.offsetOf(position + length) == offset + length);
        return true;
    }

    /** {@return where the run lies, in bytes from the start of the first item} */
    public long offset() {
        return offset;
    }

    public long length() {
        return length;
    }

    /** {@return where the run starts in the packed stream} */
    public long position() {
        return position;
    }
}
