package dev.verba.launcher.pmi;

import dev.verba.engine.bootstrap.pmi.PmiMessage;
import java.util.function.Consumer;

/** What a server does with the requests of ranks that have proved themselves. Called on the server's thread. */
public interface PmiHandler {
    /**
     * Answers now or later, on any thread.
     *
     * @throws IllegalArgumentException if the request is malformed
     */
    void serve(int rank, PmiMessage request, Consumer<PmiMessage> answer);

    /** The server has stopped, so the job cannot go on. */
    void serverFailed(Exception cause);

    /** Tells the other ranks, and lets no barrier wait for this one. */
    default void died(int rank) {}

    /** Tells the rank to halt. */
    default void condemn(int rank) {}
}
