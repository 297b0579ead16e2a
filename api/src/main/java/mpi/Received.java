package mpi;

import org.jspecify.annotations.Nullable;

/**
 * What a receive made of a message, with its status, for receives with wildcards.
 *
 * @param <T> the type that the receiver named
 * @param value the array or object
 * @param status the message's source, tag and length
 */
public record Received<T extends @Nullable Object>(T value, Status status) {
    /** {@return the rank that sent it} */
    public int source() {
        return status.getSource();
    }

    /** {@return the message's tag} */
    public int tag() {
        return status.getTag();
    }
}
