package dev.verba.engine.message;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A bounded stack of objects kept for reuse, so that the way of a message allocates nothing. */
public final class Spares<T> {
    private static final int LIMIT = 1024;

    private final ArrayDeque<T> stack = new ArrayDeque<>();

    public @Nullable T take() {
        return stack.pollLast();
    }

    public void give(T spare) {
        if (stack.size() < LIMIT) {
            stack.addLast(spare);
        }
    }
}
