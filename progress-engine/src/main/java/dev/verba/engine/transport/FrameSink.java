package dev.verba.engine.transport;

/** Takes what a poll finds. It always accepts a frame, may send on any link, and never polls. */
public interface FrameSink {
    /** The frame's memory need not be aligned, and is valid only during this call. */
    void onFrame(int peer, long address, int bytes);

    /** The link is broken or closed for good, or could not be made. Told at most once for a peer. */
    void onLinkFailure(int peer, LinkFailure failure);
}
