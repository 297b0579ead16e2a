package dev.verba.mpj;

import mpi.Internals;
import mpi.Span;
import org.jspecify.annotations.Nullable;

/**
 * Where a message waits until it is put in the program's array. That is how objects and packed buffers are received, and
 * all that {@code Irecv} receives: programs go on using its array until they call {@code Wait}.
 */
final class Landing {
    /** Packed objects take no part of a buffer's capacity, and a receive that is posted early cannot know their length. */
    private static final int ROOM_FOR_OBJECTS = 1 << 20;

    final Span span;

    private final @Nullable Object buf;
    private final int offset;
    private final long count;
    private final Datatype type;

    Landing(@Nullable Object buf, int offset, int count, Datatype type) {
        this(buf, offset, count, type, -1);
    }

    /** Takes the length of the message, if a probe has found it, and otherwise -1. */
    Landing(@Nullable Object buf, int offset, int count, Datatype type, long bytes) {
        this.buf = buf;
        this.offset = offset;
        this.type = type;
        if (buf instanceof mpjbuf.Buffer packed && Messages.isPacked(type)) {
            this.count = bytes >= 0 ? bytes : (long) packed.array().length + ROOM_FOR_OBJECTS;
        } else {
            this.count = Items.room(buf, offset, count, type);
        }
        span = Items.areObjects(type) ? Parcels.incoming() : Items.scratch(this.count, type);
    }

    /** Puts the message that has arrived in the program's buffer. */
    Status finish(mpi.Status arrived) {
        Status status = Status.of(arrived, type);
        long bytes = Internals.bytesOf(arrived);
        Object staged = span.memory();
        if (buf instanceof mpjbuf.Buffer packed && !status.Test_cancelled()) {
            byte[] array = packed.resize((int) bytes);
            if (staged != null) {
                System.arraycopy(staged, 0, array, 0, (int) bytes);
            }
        } else if (bytes > 0 && staged != null) {
            if (Items.areObjects(type)) {
                Items.store(Parcels.open(span, bytes, status.source), buf, offset, count, type);
            } else {
                Items.cursor(buf, offset, count, type).copyFrom(Items.flat(staged, 0, span.count(), type.base), bytes);
            }
        }
        return status;
    }
}
