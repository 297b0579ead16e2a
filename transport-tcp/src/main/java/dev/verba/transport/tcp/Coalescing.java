package dev.verba.transport.tcp;

import java.io.IOException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;

/**
 * Lets the kernel merge a run of short frames into few packets, which costs a fraction of sending each alone.
 *
 * <p>From the eighth short frame without a poll, Nagle's algorithm is on, until the next poll. What it holds back leaves
 * as soon as the packet before is acknowledged. Such frames are marked, and the receiver acknowledges a marked one at once,
 * so the end of the run arrives promptly even if its sender goes off to compute.
 */
final class Coalescing {
    static final int FRAMES_TO_BEGIN = 8;
    private static final int MAX_FRAME_BYTES = 2 << 10;

    private final SocketChannel socket;
    private final boolean possible;
    private long lastPoll;
    private int frames;
    private boolean merging;

    Coalescing(SocketChannel socket) {
        this.socket = socket;
        this.possible = socket.supportedOptions().contains(ExtendedSocketOptions.TCP_QUICKACK);
    }

    /** {@return whether a frame that is about to be written must be marked} */
    boolean marks(int frameBytes, long poll) {
        if (poll != lastPoll || frameBytes > MAX_FRAME_BYTES) {
            lastPoll = poll;
            end();
        }
        return possible && ++frames >= FRAMES_TO_BEGIN;
    }

    /** Called when a marked frame has been written. The first must not be held, since nothing would ask for it. */
    void begin() {
        if (!merging) {
            merging = true;
            set(StandardSocketOptions.TCP_NODELAY, false);
        }
    }

    /** Sends what is held. */
    void end() {
        frames = 0;
        if (merging) {
            merging = false;
            set(StandardSocketOptions.TCP_NODELAY, true);
        }
    }

    /** Called when a marked frame has come from the peer. */
    void acknowledge() {
        if (possible) {
            set(ExtendedSocketOptions.TCP_QUICKACK, true);
        }
    }

    private void set(SocketOption<Boolean> option, boolean value) {
        try {
            socket.setOption(option, value);
        } catch (IOException _) {
            // The socket has closed, which its next read reports.
        }
    }
}
