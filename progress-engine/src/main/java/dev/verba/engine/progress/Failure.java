package dev.verba.engine.progress;

import org.jspecify.annotations.Nullable;

/**
 * Why an operation completed without doing its job.
 *
 * @param text the values and the remedy, for the user
 * @param isPeers whether it happened on another rank, which the text then names
 */
public record Failure(Kind kind, String text, @Nullable Throwable cause, boolean isPeers) {
    public enum Kind {
        /** The message was longer than the buffer. */
        TRUNCATED,
        /** A collective got less than it was to combine or to pass on. */
        TOO_SHORT,
        /** The memory of one end was freed under the operation. */
        BUFFER_CLOSED,
        /** A call on a file failed. The cause says how. */
        FILE,
        /** The target of a one-sided access left its memory alone. The cause says why. */
        REFUSED,
        /** The user's reduction threw. */
        REDUCTION_THREW,
        /** A rank that it needed has died. */
        PROC_FAILED,
        /** Its communicator has been revoked. */
        REVOKED
    }

    public static final Failure BUFFER_CLOSED = new Failure(
            Kind.BUFFER_CLOSED,
            "The buffer's arena was closed while the operation was pending. Wait for the request before closing it.",
            null);

    public static final Failure REVOKED =
            new Failure(Kind.REVOKED, "The communicator has been revoked. To go on, shrink it.", null);

    public Failure(Kind kind, String text, @Nullable Throwable cause) {
        this(kind, text, cause, false);
    }

    /** {@return whether it is a death or a revocation, of which the other ranks hear without this one's help} */
    public boolean isInterruption() {
        return kind == Kind.PROC_FAILED || kind == Kind.REVOKED;
    }

    /** {@return the failure as the other ranks of a collective are to see it} */
    public Failure seenFromAfar(int rank) {
        return isPeers ? this : new Failure(kind, "The call failed on rank " + rank + ": " + text, null, true);
    }

    public static Failure truncated(int source, long messageBytes, long capacityBytes) {
        return new Failure(
                Kind.TRUNCATED,
                "The message from rank " + source + " has " + messageBytes + " bytes, but count and datatype allow "
                        + capacityBytes + ". Receive with a larger count, or send less.",
                null);
    }

    public static Failure tooShort(int source, long messageBytes, long expectedBytes) {
        return new Failure(
                Kind.TOO_SHORT,
                "Rank " + source + " contributed " + messageBytes + " bytes where this rank has " + expectedBytes
                        + ". Give the receiver the same count and datatype as the sender.",
                null);
    }

    public static Failure abandoned(int source) {
        return new Failure(
                Kind.BUFFER_CLOSED,
                "Rank " + source + " closed its buffer's arena while it was sending, so the message is incomplete.",
                null,
                true);
    }

    public static Failure reductionThrew(Throwable cause) {
        return new Failure(Kind.REDUCTION_THREW, "The reduction threw " + cause, cause);
    }
}
