package dev.verba.launcher.job;

/** Something that happened to a job. Other threads report them, and one thread decides what they mean. */
sealed interface Event {
    record Joined(int rank) implements Event {}

    record Finished(int rank) implements Event {}

    record Exited(int rank, int status) implements Event {}

    /** An end that the other ranks outlive. The cause follows the word "rank" and its number. */
    record Died(int rank, int status, String cause) implements Event {}

    record Aborted(int rank, int status, String message) implements Event {}

    /** The launcher itself ends the job: it is out of time, was told to stop, or cannot go on. */
    record Stopped(int status, String reason) implements Event {}
}
