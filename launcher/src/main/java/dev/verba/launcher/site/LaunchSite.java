package dev.verba.launcher.site;

import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.output.Sink;
import dev.verba.launcher.pmi.PmiServer;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A host on which a job's ranks are started and ended. One thread calls it, but any may {@link #signal}. */
public interface LaunchSite {
    /** Hears once, on any thread, what became of a rank. */
    interface Fate {
        void exited(int status);

        /** The rank could not be started, or its host is out of reach. The reason is whole sentences. */
        void lost(String reason);
    }

    /** Where a rank's streams go, and who hears if they cannot be written there. */
    record Outputs(Sink out, Sink err, Consumer<IOException> onFailure) {}

    String name();

    /** {@return how many of these the job may use there} It throws if it cannot be reached. */
    int count(Unit unit);

    /** Sees to it that this world's files go when the job ends, however it does. Safe for any thread. */
    default void adopt(String jobId) {}

    /** Starts a rank whose PMI requests go to this server, at the latest in {@link #flush}. */
    void start(Launch launch, PmiServer server, Outputs outputs, Fate fate) throws IOException;

    /** Says that the world has no more ranks for this host. */
    default void flush() throws IOException {}

    /** Sends the ranks a signal, named without "SIG", and releases {@code sent} when that no longer needs this process. */
    void signal(String signal, Semaphore sent);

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

    /** Waits until the ranks' output is passed on, however slow its reader is. Returns why it did not end in order, or null. */
    @Nullable
    String close() throws InterruptedException;
}
