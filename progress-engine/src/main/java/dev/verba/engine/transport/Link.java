package dev.verba.engine.transport;

import org.jspecify.annotations.Nullable;

/**
 * The way to one peer. Carries frames reliably and in order, and never blocks. Only the thread that holds the engine
 * calls it, which may be a different thread each time, and may do so from inside a {@link FrameSink} callback.
 */
public interface Link {
    /** What {@link #claim} returns when there is no room now. Polling on both ends makes room. */
    long FULL = 0;

    /** {@return the transport's name, as the {@code btl} parameter spells it} */
    String transportName();

    /** {@return the ports that it uses and why, in a few words, if its transport has a choice} */
    default String route() {
        return "";
    }

    LinkLimits limits();

    /** {@return whether the two ends have mapped each other's files, and so may share more memory} */
    default boolean sharesMemory() {
        return false;
    }

    /**
     * Reserves the next frame, for the caller to fill and {@link #commit}.
     *
     * <p>Any other call to the network or one of its links, if it comes first, abandons the frame: it is never delivered,
     * its room comes back, and its memory must be left alone. So a caller that throws has nothing to undo. However long a
     * claim stays open, and even if its process stops or dies, other ranks' frames pass it.
     *
     * @param bytes the frame's exact size, from 1 to {@link LinkLimits#maxFrameBytes}
     * @return the frame's address, or {@link #FULL}
     */
    long claim(int bytes);

    /** Sends the frame that the last call claimed. */
    void commit();

    /** {@return whether every committed frame will arrive even if this end is never polled again} */
    default boolean isFlushed() {
        return true;
    }

    /** {@return this link's way of moving user memory without frames, if it has one} Both ends agree on that. */
    default @Nullable DirectAccess directAccess() {
        return null;
    }

    /** {@return how another link can take over if this one fails, if any can} Both ends agree on that. */
    default @Nullable Resumable resumable() {
        return null;
    }
}
