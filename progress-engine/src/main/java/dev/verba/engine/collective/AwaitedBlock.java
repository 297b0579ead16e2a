package dev.verba.engine.collective;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Reduction;
import dev.verba.engine.p2p.AwaitedMessage;
import org.jspecify.annotations.Nullable;

/** Stores or reduces the short block that a blocking call polls for, straight out of its frame. */
final class AwaitedBlock implements AwaitedMessage.Taker {
    final Cursor target = new Cursor();
    private final Cursor local = new Cursor();
    private @Nullable Reduction reduction;
    private boolean incomingIsLeft;

    /** {@return the cursor to open on the other operand} The reduction is predefined, so it cannot throw. */
    Cursor combineWith(Reduction predefined, boolean left) {
        reduction = predefined;
        incomingIsLeft = left;
        return local;
    }

    @Override
    public void take(long payload) {
        long bytes = target.length();
        if (reduction == null) {
            target.unpack(payload, bytes);
        } else if (bytes > 0) {
            reduction.combine(payload, incomingIsLeft, local, target, bytes);
        }
    }

    void close() {
        target.close();
        if (reduction != null) {
            reduction = null;
            local.close();
        }
    }
}
