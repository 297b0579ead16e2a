package dev.verba.engine.error;

import dev.verba.engine.params.Param;
import java.util.Locale;

/** The error handler that the predefined communicators start with. */
public enum InitialHandler {
    FATAL("mpi_errors_are_fatal"),
    ABORT("mpi_errors_abort"),
    RETURN("mpi_errors_return");

    public static final Param<InitialHandler> PARAM = new Param<>(
            "mpi_initial_errhandler",
            FATAL.standardName,
            "mpi_errors_are_fatal, mpi_errors_abort, mpi_errors_return, or the last word of one",
            "The error handler that COMM_WORLD, COMM_SELF and the parents' communicator start with.",
            InitialHandler::parse);

    public final String standardName;

    InitialHandler(String standardName) {
        this.standardName = standardName;
    }

    private static InitialHandler parse(String text) {
        for (InitialHandler handler : values()) {
            if (handler.standardName.equalsIgnoreCase(text)) {
                return handler;
            }
        }
        return valueOf(text.toUpperCase(Locale.ROOT));
    }
}
