package dev.verba.launcher.pmi;

import dev.verba.engine.bootstrap.SpawnRequest;

/** Hears what ranks tell the launcher, always before the rank gets its answer. Called on the server's thread. */
public interface PmiListener {
    void joined(int rank);

    void finished(int rank);

    void aborted(int rank, int status, String message);

    /** {@return whether the ranks are in their grace period} A rank that aborts then, as it does when a peer goes first, must not halt. */
    default boolean grantsGrace() {
        return false;
    }

    /** {@return why the rank's request cannot be met, or nothing if it will be} */
    String spawn(int rank, SpawnRequest request);

    /** The rank's JVM runs, and will send its {@link #stacks} if any thread runs {@code askForStacks}. */
    void watching(int rank, Runnable askForStacks);

    void stacks(int rank, String text);

    /** The server has stopped, so the job cannot go on. */
    void serverFailed(Exception cause);

    /** The job is to go on when a rank dies. */
    default void toleratesDeaths() {}

    /** In such a job, the rank cannot reach its peer. */
    default void lostLink(int rank, int peer) {}

    /** The job is to go on when a job that it has spawned fails. */
    default void outlivesChildren() {}

    /** A spawned rank has connected to its parents. */
    default void connected(int rank) {}
}
