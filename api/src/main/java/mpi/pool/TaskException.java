package mpi.pool;

import org.jspecify.annotations.Nullable;

/**
 * The pool's own reason for a task's failure: the task or its result could not be serialised, or its workers have died. It
 * also stands in for an exception that could not be serialised, and then has that one's text, stack and causes.
 */
public final class TaskException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** A chain of causes can be a ring. */
    private static final int MAX_CAUSES = 32;

    TaskException(String text, @Nullable Throwable cause) {
        super(text, cause);
    }

    static TaskException standingFor(Throwable thrown) {
        return standingFor(thrown, MAX_CAUSES);
    }

    private static TaskException standingFor(Throwable thrown, int causes) {
        Throwable cause = thrown.getCause();
        TaskException standIn = new TaskException(
                thrown.toString(), cause == null || causes == 0 ? null : standingFor(cause, causes - 1));
        standIn.setStackTrace(thrown.getStackTrace());
        return standIn;
    }
}
