package dev.verba.engine.transport;

import java.io.IOException;
import java.nio.channels.SocketChannel;

/** An authenticated conversation with one peer about a link. */
public interface Negotiation {
    /** The most that one message may hold. */
    int MAX_MESSAGE_BYTES = 4096;

    /** Sends a message and waits, for a limited time, for the one that the peer sends at the same step. */
    byte[] exchange(byte[] message) throws IOException;

    /** Ends the conversation and hands over its socket, with nothing read ahead. Otherwise it is closed afterwards. */
    SocketChannel takeSocket();
}
