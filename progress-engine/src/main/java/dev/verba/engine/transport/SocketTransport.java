package dev.verba.engine.transport;

import java.io.IOException;

/** A transport whose links are made on first use, by talking to the peer over an authenticated socket. */
public interface SocketTransport extends Transport {
    /**
     * Makes a link and proves that it works both ways. Both ends call it at once, each on a thread that does not hold
     * the engine, perhaps for several peers at a time, and it needs no poll on either end. Both ends reach the same
     * verdict, having read all that the other wrote. The peer may send frames as soon as its own call has returned;
     * polls deliver them.
     *
     * @throws TransportUnavailableException if either end or the path between them is unfit; the socket can then be
     *     offered to the next transport
     * @throws IOException if the socket failed or the peer fell silent
     */
    Link negotiate(int peer, Negotiation negotiation) throws TransportUnavailableException, IOException;

    /**
     * Frees what is left of a link whose peer has gone for good. Its direct transfers touch memory no more, and are never
     * completed. Called by the thread that holds the engine, outside a poll.
     */
    default void release(Link link) {}
}
