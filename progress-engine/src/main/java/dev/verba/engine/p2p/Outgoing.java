package dev.verba.engine.p2p;

import org.jspecify.annotations.Nullable;

/** Something that has frames to put on a link, and waits in one of a peer's queues while there is no room. */
interface Outgoing {
    /** {@return true if it has nothing more to send for now, false to be asked again} The link exists. */
    boolean advance(Peer peer);

    /** {@return the transfer that it serves, if it does} */
    default @Nullable MessageTransfer transfer() {
        return null;
    }
}
