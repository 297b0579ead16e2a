package dev.verba.engine.transport;

import java.io.IOException;

/**
 * Makes a link of each authenticated socket. Called on helper threads, where an {@link Error} ends the job. A peer gets one
 * call of {@code connected}, and one of {@code failed}, at most.
 */
public interface LinkMaker {
    /** If this throws, {@link #failed} follows. */
    void connected(int peer, Negotiation negotiation) throws IOException;

    /** Like {@link #connected}, to replace the failed link of the round before. The peer may be slow to answer, without limit. */
    default void reconnected(int peer, int round, Negotiation negotiation) throws IOException {
        throw new IOException("this rank replaces no link");
    }

    void failed(int peer, LinkFailure failure);
}
