package dev.verba.launcher.pmi;

import dev.verba.engine.bootstrap.SpawnRequest;

/** Hears what ranks tell the launcher, always before the rank gets its answer. Called on the server's thread. */
public interface PmiListener {
    void joined(int rank);

    void finished(int rank);

    void aborted(int rank, int status, String message);

    /** {@return why the rank's request cannot be met, or nothing if it will be} */
    String spawn(SpawnRequest request);

    /** The server has stopped, so the job cannot go on. */
    void serverFailed(Exception cause);
}
