package dev.verba.engine.progress;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A bounded stack of objects kept for reuse, so that the way of a message allocates nothing. */
public final class Spares<T> {
    private static final int LIMIT = 1024;

    private @Nullable Object[] stack = new Object[16];
    private int size;

    @SuppressWarnings("unchecked")
    public @Nullable T take() {
        if (size == 0) {
            return null;
        }
        T spare = (T) stack[--size];
        stack[size] = null;
        return spare;
    }

    public void give(T spare) {
        if (size == stack.length) {
            if (size == LIMIT) {
                return;
            }
            stack = Arrays.copyOf(stack, 2 * size);
        }
        stack[size++] = spare;
    }
}
