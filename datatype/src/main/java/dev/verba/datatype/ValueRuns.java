package dev.verba.datatype;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Walks the packed stream of some items as runs of values of one predefined type. A pair is its value and an
 * {@code INT}. Its memory grows with the type's depth, never with a count.
 */
public final class ValueRuns {
    private static final class Level {
        final StructMembers members;
        long roundsLeft;
        int block;

        Level(StructMembers members, long rounds) {
            this.members = members;
            this.roundsLeft = rounds;
        }
    }

    private final Deque<Level> levels = new ArrayDeque<>();
    private Primitive primitive = Primitive.BYTE;
    private long valuesLeft;

    public ValueRuns(Type type, long items) {
        enter(type, items);
    }

    /** {@return the types of the values in one element: two for a pair, and otherwise itself} */
    public static List<Primitive> partsOf(Primitive element) {
        return switch (element) {
            case INT2 -> List.of(Primitive.INT, Primitive.INT);
            case SHORT_INT -> List.of(Primitive.SHORT, Primitive.INT);
            case LONG_INT -> List.of(Primitive.LONG, Primitive.INT);
            case FLOAT_INT -> List.of(Primitive.FLOAT, Primitive.INT);
            case DOUBLE_INT -> List.of(Primitive.DOUBLE, Primitive.INT);
            default -> List.of(element);
        };
    }

    /** {@return the type of the next value} There must be one. */
    public Primitive peek() {
        while (valuesLeft == 0) {
            Level level = levels.getLast();
            int block = level.block++;
            if (level.block == level.members.blocks()) {
                level.block = 0;
                if (--level.roundsLeft == 0) {
                    levels.removeLast();
                }
            }
            enter(level.members.type(block), level.members.length(block));
        }
        return primitive;
    }

    /** Passes up to so many values of the type that {@link #peek} gave. {@return how many} */
    public int take(int most) {
        int count = (int) Math.min(most, valuesLeft);
        valuesLeft -= count;
        return count;
    }

    private void enter(Type type, long items) {
        if (items == 0 || type.size() == 0) {
            return;
        }
        Primitive element = type.compile().element();
        if (element == null) {
            levels.addLast(new Level(type.members, items * type.members.repeats));
            return;
        }
        long elements = items * (type.size() / element.size());
        if (element.isPair()) {
            Type[] parts = partsOf(element).stream().map(Type::of).toArray(Type[]::new);
            levels.addLast(new Level(StructMembers.listed(new long[] {1}, new long[parts.length], 1, parts), elements));
        } else {
            primitive = element;
            valuesLeft = elements;
        }
    }
}
