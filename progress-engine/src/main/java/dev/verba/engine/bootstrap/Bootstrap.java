package dev.verba.engine.bootstrap;

import org.jspecify.annotations.Nullable;

/** One rank's line to whatever started the job. Safe for any thread. */
public interface Bootstrap extends AutoCloseable {
    /** {@return a name for the job, unique on its hosts, made of letters, digits and hyphens} It is not secret. */
    String jobId();

    int rank();

    int size();

    /** {@return which of its job's commands this rank runs, from 0} */
    default int appNumber() {
        return LaunchVariables.appNumber();
    }

    /** {@return where the ranks are} It asks the launcher nothing. */
    HostMap hosts();

    /** {@return the ranks on this host, in ascending order and including this one} */
    default int[] hostRanks() {
        return hosts().ranksBeside(rank());
    }

    default int hostOf(int rank) {
        return hosts().hostOf(rank);
    }

    /** {@return the random bytes that only this job's ranks know} */
    byte[] secret();

    /** {@return whether the launcher removes the {@link JobFiles} of a rank that is killed} */
    default boolean removesFiles() {
        return true;
    }

    /** {@return whether the ranks are threads} */
    default boolean isInOneProcess() {
        return false;
    }

    /** {@return whether the process is another program's, which the job must neither end nor change} */
    default boolean isGuest() {
        return false;
    }

    /** A thread that waits in an MPI call has been interrupted. That ends a guest's job, and no other. */
    default void interrupted() {}

    /** Publishes a value, which other ranks can get after the next fence. Keys are short and alphanumeric. */
    void put(String key, byte[] value);

    /** Waits until every rank has called it. */
    void fence();

    /** {@return what that rank published before the last fence, or null if it published nothing under this key} */
    byte @Nullable [] get(int rank, String key);

    /**
     * Ends every rank of the job, and shows the message, which names the rank at fault, once. It halts the process,
     * but among threads and in a guest it throws.
     */
    void abort(int status, String message);

    /** Throws if the job has been aborted, which only a thread or a guest lives to see. */
    default void checkRunning() {}

    /** {@return who tells of ranks that die} It is asked only if {@link Deaths#TOLERATED} is set. */
    default Deaths deaths() {
        return Deaths.NONE;
    }

    /** Tells the launcher that this rank has finished properly. */
    @Override
    void close();
}
