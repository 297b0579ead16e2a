package dev.verba.engine.bootstrap.pmi;

import dev.verba.engine.bootstrap.Deaths;
import java.io.IOException;

/** The connection that carries PMI-1 between a rank and its launcher. */
public interface PmiLine {
    /** Sends one whole message, in a single write: Slurm takes each with a single read. */
    void write(byte[] message) throws IOException;

    /** Waits for bytes. Returns how many it stored, or -1 at the end of the stream. */
    int read(byte[] into) throws IOException;

    /** Ends the job and this process. May be called while another thread reads, and after {@link #close}. */
    void abort(int status, String message);

    /** As {@link dev.verba.engine.bootstrap.Bootstrap#deaths}. */
    default Deaths deaths() {
        throw Deaths.untold();
    }

    void close() throws IOException;
}
