package mpi;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.Reduction;
import java.lang.foreign.Arena;

/** Combines two buffers of one rank. */
final class LocalReduction {
    private static final int STAGING_BYTES = 16 << 10;

    private LocalReduction() {}

    static void run(Span left, Span right, Op op) {
        Datatype type = Spans.valueType(left);
        if (!Datatype.areSame(type, Spans.valueType(right)) || Spans.count(left) != Spans.count(right)) {
            throw Spans.unlike(type, Spans.valueType(right), Spans.count(left), Spans.count(right));
        }
        Datatype.planOf(type, Spans.count(left));
        Reduction reduction = Op.reductionOf(op, type);
        Cursor incoming = Spans.open(left, false);
        Cursor local = Spans.open(right, false);
        Cursor target = Spans.open(right, true);
        long step = (long) Math.max(1, STAGING_BYTES / reduction.unitBytes()) * reduction.unitBytes();
        try (Arena arena = Arena.ofConfined()) {
            long staging = arena.allocate(Math.min(step, incoming.length())).address();
            while (incoming.remaining() > 0) {
                long bytes = Math.min(step, incoming.remaining());
                incoming.pack(staging, bytes);
                Spans.requireAlive(incoming);
                reduction.combine(staging, true, local, target, bytes);
                Spans.requireAlive(target);
            }
        }
    }
}
