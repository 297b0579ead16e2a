package dev.verba.engine.transport;

import org.jspecify.annotations.Nullable;

/**
 * A transport between ranks of one host, whose links are all made at start-up: every rank publishes its address,
 * attaches to the others after a fence, and asks for its links after a second one.
 */
public interface HostTransport extends Transport {
    byte[] address();

    /** Tries to reach a peer by the address that it published. */
    void attach(int peer, byte[] address) throws TransportUnavailableException;

    /**
     * {@return the link to an attached peer}
     *
     * @throws TransportUnavailableException if the peer could not attach to this rank
     */
    Link link(int peer) throws TransportUnavailableException;

    /** {@return null unless the job outlives its ranks and this transport can prove deaths} */
    default @Nullable LifeSigns lifeSigns() {
        return null;
    }

    /** Every rank has attached or given up, so whatever names this rank in the file system can go. */
    void finishAttaching();
}
