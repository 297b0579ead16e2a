package dev.verba.engine.transport;

import org.jspecify.annotations.Nullable;

/** All of one rank's links, whatever carries them. Called by the thread that holds the engine. */
public interface Network extends Transport {
    /**
     * {@return the link to a peer, which may be this rank itself, or null while it is being made} The first call starts
     * making it, which needs no MPI call on the peer. If it cannot be made, a poll reports the failure. A peer's frames
     * may be delivered before this returns its link.
     */
    @Nullable
    Link link(int peer);

    /** Starts asking the launcher, so that a link to the peer can be made during a fence. */
    default void lookUpAhead(int peer) {}

    /** {@return whether a link that is being made has yet to ask the launcher, which a fence would keep it from} */
    default boolean needsLauncher() {
        return false;
    }

    /** {@return what makes links to the peers beyond this job's ranks, given a socket to each} */
    default LinkMaker foreignLinkMaker() {
        throw new UnsupportedOperationException("this network reaches no other job");
    }

    /** {@return null unless the job outlives its ranks and a transport can prove deaths} */
    default @Nullable LifeSigns lifeSigns() {
        return null;
    }

    /** Frees the link to a peer that has gone for good. Its direct transfers stop, and are never completed. */
    default void release(int peer) {}
}
