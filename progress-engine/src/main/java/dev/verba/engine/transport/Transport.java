package dev.verba.engine.transport;

/** One rank's end of all its links of one kind. It moves bytes and starts no thread to do so. */
public interface Transport extends AutoCloseable {
    /**
     * Delivers a bounded number of frames and completions, and pushes on what is unsent. Never blocks. Called by the
     * thread that holds the engine. Whatever the sink throws, and any {@link Error}, comes out unchanged.
     *
     * @return the work done; 0 means idle
     */
    int poll(FrameSink sink);

    /** Releases everything, without waiting for peers. */
    @Override
    void close();
}
