package dev.verba.transport.tcp;

import org.jspecify.annotations.Nullable;

/** Carries an {@link Error} past Netty, which catches everything, and out of the transport's poll. */
final class CaughtError {
    /** Stored directly, since the stack may have no room for a call. */
    @Nullable
    Error error;

    /** Netty wraps what a write throws. */
    void keepAnyIn(Throwable thrown) {
        if (error == null && (thrown instanceof Error ? thrown : thrown.getCause()) instanceof Error found) {
            error = found;
        }
    }

    void rethrow() {
        Error caught = error;
        if (caught != null) {
            error = null;
            throw caught;
        }
    }
}
