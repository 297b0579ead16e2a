package dev.verba.engine.p2p;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Reduction;
import dev.verba.datatype.memory.NativeMemory;
import dev.verba.engine.memory.Slab;
import dev.verba.engine.memory.SlabPool;
import dev.verba.engine.progress.Failure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reduces a message as its fragments arrive. Only an element that straddles two fragments is copied first. */
final class FragmentReducer {
    private final SlabPool scratch;
    final Cursor local = new Cursor();
    private @Nullable Reduction reduction;
    private boolean incomingIsLeft;
    private @Nullable Slab carry;
    private long carriedBytes;

    FragmentReducer(SlabPool scratch) {
        this.scratch = scratch;
    }

    /** {@return the cursor to open on the local operands} */
    Cursor prepare(Reduction reduction, boolean incomingIsLeft) {
        this.reduction = reduction;
        this.incomingIsLeft = incomingIsLeft;
        carriedBytes = 0;
        return local;
    }

    /** {@return null, or why the fragment could not be combined} */
    @Nullable
    Failure combine(long fragment, long bytes, Cursor target) {

        try {
            combine(Objects.requireNonNull(reduction), fragment, bytes, target);
            return local.isAlive() ? null : Failure.BUFFER_CLOSED;
        } catch (RuntimeException | Error e) {
            // The user's code runs here, inside a transport's poll, which must not be unwound.
            return Failure.reductionThrew(e);
        }
    }

    private void combine(Reduction reduction, long fragment, long bytes, Cursor target) {
        int unit = reduction.unitBytes();
        long used = 0;
        if (carriedBytes > 0) {
            used = Math.min(bytes, unit - carriedBytes);
            long carried = carry(fragment, used, unit);
            if (carriedBytes == unit) {
                carriedBytes = 0;
                reduction.combine(carried, incomingIsLeft, local, target, unit);
            }
        }
        long rest = bytes - used;
        long whole = rest - ((unit & (unit - 1)) == 0 ? rest & (unit - 1) : rest % unit);
        if (whole > 0) {
            reduction.combine(fragment + used, incomingIsLeft, local, target, whole);
        }
        if (whole < rest) {
            carry(fragment + used + whole, rest - whole, unit);
        }
    }

    private long carry(long from, long bytes, int unit) {
        if (carry == null) {
            carry = Objects.requireNonNull(scratch.tryTake(unit));
        }
        NativeMemory.copy(from, carry.address() + carriedBytes, bytes);
        carriedBytes += bytes;
        return carry.address();
    }

    void release() {
        local.close();
        if (carry != null) {
            scratch.release(carry);
            carry = null;
        }
    }
}
