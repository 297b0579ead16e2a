package dev.verba.launcher.site;

import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.pmi.PmiServer;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A host on which a job's ranks are started and ended. One thread calls it. */
public interface LaunchSite {
    /** Hears once, on any thread, what became of a rank. */
    interface Fate {
        void exited(int status);

        /** The rank could not be started, or its host is out of reach. The reason is whole sentences. */
        void lost(String reason);
    }

    /**
     * What a rank writes.
     *
     * @param mayGoOn whether it is worth waiting for the rest of an unfinished line
     */
    record Streams(InputStream out, InputStream err, BooleanSupplier mayGoOn) {}

    String name();

    /** {@return how many of these the job may use there} It throws if it cannot be reached. */
    int count(Unit unit);

    /** Starts a rank whose PMI requests go to this server. */
    Streams start(Launch launch, PmiServer server, Fate fate) throws IOException;

    /** Clears up after a world whose ranks have all exited. */
    void release(String jobId) throws IOException;

    /**
     * Begins to end every rank and to remove every file.
     *
     * @param failed whether the job has failed, so that a silent host is not worth a long wait
     */
    void end(boolean failed) throws InterruptedException;

    /** Waits for what {@link #end} began. */
    void awaitEnd() throws InterruptedException;

    /** Waits until the ranks' streams need the host no more. Returns why it did not end in order, or null. */
    @Nullable
    String close() throws InterruptedException;
}
