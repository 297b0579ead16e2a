package dev.verba.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.subtractExact;

import org.jspecify.annotations.Nullable;

/**
 * What the standard derives from a type map, computed from the members' summaries alone. All in bytes. The factories throw
 * {@link ArithmeticException} on overflow.
 *
 * @param resized whether the bounds come from a resized type, which makes them outrank those of plain data
 * @param firstByte where the first byte of the packed stream lies
 * @param elements the number of basic elements
 * @param element the predefined type of all the data, if there is just one
 */
record Summary(
        long size,
        Bounds bounds,
        Bounds trueBounds,
        boolean resized,
        int alignment,
        long firstByte,
        long elements,
        @Nullable Primitive element) {

    /** From {@code low} up to {@code high}; a negative extent has them the other way round. */
    record Bounds(long low, long high) {
        static final Bounds EMPTY = new Bounds(0, 0);

        long extent() {
            return subtractExact(high, low);
        }

        /** The bounds of {@code count > 0} copies, the first at {@code displacement}. */
        Bounds repeated(long displacement, long count, long stride) {
            long last = addExact(displacement, multiplyExact(count - 1, stride));
            return new Bounds(
                    addExact(low, Math.min(displacement, last)), addExact(high, Math.max(displacement, last)));
        }

        Bounds union(@Nullable Bounds other) {
            return other == null ? this : new Bounds(Math.min(low, other.low), Math.max(high, other.high));
        }
    }

    Summary {
        if (bounds.extent() == Long.MIN_VALUE || trueBounds.extent() == Long.MIN_VALUE) {
            throw new ArithmeticException("the extent cannot be negated");
        }
    }

    static Summary of(Primitive primitive) {
        boolean pair = primitive.isPair();
        Bounds data = new Bounds(0, pair ? primitive.alignment() + Integer.BYTES : primitive.size());
        Bounds bounds = new Bounds(0, primitive.extent());
        return new Summary(primitive.size(), bounds, data, false, primitive.alignment(), 0, pair ? 2 : 1, primitive);
    }

    static Summary of(StructMembers members) {
        long size = 0;
        long elements = 0;
        long firstByte = 0;
        int alignment = 1;
        Bounds plain = null;
        Bounds marked = null;
        Bounds data = null;
        // A type with no data keeps its member's element, so that reducing nothing stays legal.
        Primitive element = members.types.length == 0 ? null : members.types[0].summary.element;
        for (int i = 0; i < members.blocks(); i++) {
            Summary member = members.type(i).summary;
            long length = members.length(i);
            if (!members.isSignificant(i)) {
                continue;
            }
            long displacement = members.displacementBytes(i);
            Bounds block = member.bounds.repeated(displacement, length, member.bounds.extent());
            if (member.resized) {
                marked = block.union(marked);
            } else {
                plain = block.union(plain);
            }
            if (member.size > 0) {
                data = member.trueBounds
                        .repeated(displacement, length, member.bounds.extent())
                        .union(data);
                firstByte = size == 0 ? displacement + member.firstByte : firstByte;
                element = size == 0 || element == member.element ? member.element : null;
                alignment = Math.max(alignment, member.alignment);
                size = addExact(size, multiplyExact(length, member.size));
                elements += length * member.elements;
            }
        }
        return new Summary(
                multiplyExact(size, members.repeats),
                repeated(marked != null ? marked : plain, members),
                repeated(data, members),
                marked != null,
                alignment,
                firstByte,
                elements * members.repeats,
                element);
    }

    private static Bounds repeated(@Nullable Bounds once, StructMembers members) {
        return once == null ? Bounds.EMPTY : once.repeated(0, members.repeats, members.strideBytes);
    }

    /** Rounds the extent up to the alignment, as C does for a struct. */
    Summary padded() {
        long padding = resized ? 0 : Math.floorMod(-bounds.extent(), alignment);
        return withBounds(new Bounds(bounds.low, addExact(bounds.high, padding)), resized);
    }

    Summary resizedTo(long lowerBound, long extent) {
        return withBounds(new Bounds(lowerBound, addExact(lowerBound, extent)), true);
    }

    private Summary withBounds(Bounds newBounds, boolean marked) {
        return new Summary(size, newBounds, trueBounds, marked, alignment, firstByte, elements, element);
    }
}
