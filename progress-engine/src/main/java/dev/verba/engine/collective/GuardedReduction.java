package dev.verba.engine.collective;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Reduction;

/**
 * Runs a user's reduction. What it throws is reported and the local operands stand for the result, so that the ranks
 * further on are never handed whatever scratch memory held before.
 */
record GuardedReduction(Reduction reduction, CollectiveCall call) implements Reduction {
    @Override
    public int unitBytes() {
        return reduction.unitBytes();
    }

    @Override
    public boolean isCommutative() {
        return reduction.isCommutative();
    }

    @Override
    public void combine(long incoming, boolean incomingIsLeft, Cursor local, Cursor target, long bytes) {
        long position = target.position();
        if (call.failure() == null) {
            try {
                reduction.combine(incoming, incomingIsLeft, local, target, bytes);
                return;
            } catch (Throwable thrown) {
                call.reductionThrew(thrown);
            }
        }
        local.seek(position);
        target.seek(position);
        if (local.isAlive() && target.isAlive()) {
            target.copyFrom(local, bytes);
        }
    }
}
