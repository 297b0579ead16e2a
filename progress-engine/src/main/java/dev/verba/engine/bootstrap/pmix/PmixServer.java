package dev.verba.engine.bootstrap.pmix;

/** The requests that a rank makes of its launcher's PMIx server. Safe for any thread. */
public interface PmixServer {
    int rank();

    int size();

    int appNumber();

    /** {@return the launcher's name for that rank's host} */
    String hostOf(int rank);

    /** Stores a value, which is not empty, with this host's server. */
    void publish(String key, byte[] value);

    /** Waits for every rank. */
    void fence();

    /** {@return a value that the rank has published} The server of its host is asked for it, if need be. */
    byte[] fetch(int rank, String key);

    /** Asks for the end of the job, and waits a short while at most. */
    void abort(int status, String message);

    void close();
}
