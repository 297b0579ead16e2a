package dev.verba.tools.check;

import mpi.tool.TypeSignature;

/**
 * The type signature of some data.
 *
 * @param untyped whether it is all {@code BYTE} or all {@code PACKED}, which stand for anything
 */
record DataSignature(long bytes, long hash, boolean untyped, String text) {
    static DataSignature of(TypeSignature type, long count) {
        long bytes = count * type.itemBytes();
        return new DataSignature(bytes, type.hash(bytes), type.isUntyped(), type.describe(count));
    }

    /** {@return whether a receive of that type begins with these, if its count is large enough} */
    boolean suit(TypeSignature room) {
        return untyped || room.isUntyped() || room.itemBytes() == 0 || hash == room.hash(bytes);
    }
}
