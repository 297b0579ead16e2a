package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Plan;
import dev.verba.datatype.Reduction;
import java.lang.foreign.Arena;

/** Combines two buffers of one rank. */
final class LocalReduction {
    private static final int STAGING_BYTES = 16 << 10;

    private LocalReduction() {}

    static void run(Object left, Object right, long count, Datatype type, Op op) {
        Plan plan = Datatype.planOf(type);
        Reduction reduction = Op.reductionOf(op, type);
        Cursor incoming = new Cursor();
        Cursor local = new Cursor();
        Cursor target = new Cursor();
        incoming.open(left, count, plan, false);
        local.open(right, count, plan, false);
        target.open(right, count, plan, true);
        long step = (long) Math.max(1, STAGING_BYTES / reduction.unitBytes()) * reduction.unitBytes();
        try (Arena arena = Arena.ofConfined()) {
            long staging = arena.allocate(Math.min(step, incoming.length())).address();
            while (incoming.remaining() > 0) {
                long bytes = Math.min(step, incoming.remaining());
                incoming.pack(staging, bytes);
                reduction.combine(staging, true, local, target, bytes);
            }
        }
    }
}
