package dev.verba.mpj;

import dev.verba.api.hook.Hook;
import mpi.Internals;
import mpi.Span;
import org.jspecify.annotations.Nullable;

/** Turns what a program sends, whatever its kind, into a span for the library. */
final class Messages {
    static final Span NOTHING = Internals.span(null, 0, 0, Base.NONE.element);

    private Messages() {}

    static Span of(@Nullable Object buf, int offset, int count, Datatype type) {
        if (Items.areObjects(type)) {
            return Parcels.of(Items.objects(buf, offset, count, type), false);
        }
        if (buf instanceof mpjbuf.Buffer packed && isPacked(type)) {
            return Internals.span(packed.array(), 0, packed.getSize(), Base.PACKED.element);
        }
        return Items.span(buf, offset, count, type);
    }

    static boolean isPacked(@Nullable Datatype type) {
        return type != null && type.base == Base.PACKED;
    }

    /** {@return the same for a non-blocking send} A tool would take the change of its buffer for a mistake. */
    static Span toStart(@Nullable Object buf, int offset, int count, Datatype type) {
        return Hook.hasTools() ? copied(buf, offset, count, type) : of(buf, offset, count, type);
    }

    /** {@return a span that no later change to the buffer affects} */
    static Span copied(@Nullable Object buf, int offset, int count, Datatype type) {
        if (buf instanceof mpjbuf.Buffer packed && isPacked(type)) {
            return Items.copy(packed.array(), 0, packed.getSize(), MPI.PACKED);
        }
        return Items.areObjects(type)
                ? Parcels.of(Items.objects(buf, offset, count, type), true)
                : Items.copy(buf, offset, count, type);
    }
}
