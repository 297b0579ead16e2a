package mpi.tool;

import mpi.Request;
import mpi.Status;

/** The end of a request, or of one round of a persistent request. */
public interface Completion {
    /** How it ended. */
    enum Outcome {
        /** A wait or a test found it finished. */
        DONE,
        /** A wait or a test found that it had been withdrawn. */
        CANCELLED,
        /** A wait or a test found that it had failed, as a truncated receive does. */
        FAILED,
        /** It was freed while active. The operation goes on unseen. */
        FREED
    }

    /** {@return the request} */
    Request request();

    /** {@return the call that made the request, the very object that this tool was given} */
    Call origin();

    /** {@return the status, also where the program asked for none} That of a freed request is empty. */
    Status status();

    /** {@return how it ended} */
    Outcome outcome();
}
