package dev.verba.engine.transport;

/**
 * The sizes that suit a link, for sending from this end. The engine's header comes on top of a payload.
 *
 * @param eagerBytes the largest payload to send without a handshake; at most {@code maxFragmentBytes}
 * @param minFragmentBytes the payload below which cutting a message finer gains no more overlap
 * @param maxFragmentBytes the largest payload of any frame
 */
public record LinkLimits(int eagerBytes, int minFragmentBytes, int maxFragmentBytes) {
    /** The most that the engine puts in front of a payload. */
    public static final int HEADER_BYTES = 64;

    public LinkLimits {
        eagerBytes = Math.min(eagerBytes, maxFragmentBytes);
        minFragmentBytes = Math.min(minFragmentBytes, maxFragmentBytes);
    }

    public int maxFrameBytes() {
        return HEADER_BYTES + maxFragmentBytes;
    }
}
