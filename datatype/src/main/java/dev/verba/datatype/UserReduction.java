package dev.verba.datatype;

import dev.verba.datatype.DatatypeException.Problem;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Hands a user's function packed data, a few items at a time, laid out as the datatype says. One for each call. */
public final class UserReduction implements Reduction {
    /** The most bytes that one item may hold, or span. The function gets it whole, in one buffer. */
    private static final long MAX_ITEM_BYTES = 1 << 30;

    /** The user's arithmetic, and the kind of buffer on which it works. */
    public interface Function {
        /** Sets each item of the second buffer to the combination of both buffers' items. */
        void combine(Object left, Object right, int count);

        /** {@return a buffer for so many bytes, which may be the one that the last batch had} */
        default Object buffer(@Nullable Object last, int bytes) {
            ByteBuffer buffer = last instanceof ByteBuffer old && old.capacity() == bytes
                    ? old.clear()
                    : ByteBuffer.allocate(bytes);
            return buffer.order(ByteOrder.nativeOrder());
        }

        /** {@return about how much to combine at once} */
        default long batchBytes() {
            return 64 << 10;
        }
    }

    private final Function function;
    private final boolean commutative;
    private final int elementBytes;
    private final Type type;
    private final Plan plan;
    private final long batchItems;
    private final Cursor items = new Cursor();
    private @Nullable Object lastTheirs;
    private @Nullable Object lastOurs;

    /** The buffers that the function gets are whole numbers of elements. */
    public UserReduction(Function function, boolean commutative, Plan plan, Type type, int elementBytes) {
        this.function = function;
        this.commutative = commutative;
        this.elementBytes = elementBytes;
        this.plan = plan;
        this.type = type;
        long itemBytes = Math.max(type.size(), spanBytes(1));
        if (itemBytes > MAX_ITEM_BYTES) {
            throw new DatatypeException(
                    Problem.TYPE,
                    "One item of the datatype takes " + itemBytes + " bytes; the limit for a user's operation is "
                            + MAX_ITEM_BYTES + ". Use a smaller datatype and a larger count.");
        }
        long strideBytes = Math.max(Math.abs(type.extent()), type.size());
        batchItems = type.extent() == 0 ? 1 : Math.max(1, function.batchBytes() / strideBytes);
    }

    @Override
    public int unitBytes() {
        return (int) Math.max(1, type.size());
    }

    @Override
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public void combine(long incoming, boolean incomingIsLeft, Cursor local, Cursor target, long bytes) {
        for (long done = 0; done < bytes; done += batchItems * type.size()) {
            int count = (int) Math.min(batchItems, (bytes - done) / type.size());
            long partBytes = count * type.size();
            int bufferBytes = (int) Math.ceilDiv(spanBytes(count), elementBytes) * elementBytes;
            Object theirs = function.buffer(lastTheirs, bufferBytes);
            Object ours = function.buffer(lastOurs, bufferBytes);
            lastTheirs = theirs;
            lastOurs = ours;
            open(theirs, count).unpack(incoming + done, partBytes);
            open(ours, count).copyFrom(local, partBytes);
            if (!local.isAlive()) {
                break;
            }
            Object left = incomingIsLeft ? theirs : ours;
            Object right = incomingIsLeft ? ours : theirs;
            function.combine(left, right, count);

            target.copyFrom(open(right, count), partBytes);
        }
        items.close();
    }

    private Cursor open(Object buffer, int count) {
        items.openAt(buffer, bytesBelowOrigin(count), count, plan, true);
        return items;
    }

    private long bytesBelowOrigin(int count) {
        return Math.max(0, -(type.trueLowerBound() + Math.min(0, (count - 1) * type.extent())));
    }

    /** {@return the bytes that hold all the items' data, and at least their extents} */
    private long spanBytes(int count) {
        long high = type.trueLowerBound() + type.trueExtent() + Math.max(0, (count - 1) * type.extent());
        return Math.max(bytesBelowOrigin(count) + high, count * type.extent());
    }
}
