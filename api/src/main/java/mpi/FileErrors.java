package mpi;

import dev.verba.engine.file.FileException;
import dev.verba.engine.file.FileException.Problem;

/** Turns the engine's problems with files into error classes, and back. */
final class FileErrors {
    private FileErrors() {}

    static Mistake mistake(FileException refusal) {
        return new Mistake(errorClass(refusal.problem()), refusal.text(), refusal.getCause());
    }

    /** {@return what has been caught, in the form in which it can be told to other ranks} */
    static FileException refusal(Throwable caught) {
        Mistake mistake = caught instanceof RuntimeException exception ? Mistake.behind(exception) : null;
        for (Problem problem : Problem.values()) {
            if (mistake != null && errorClass(problem) == mistake.errorClass) {
                return new FileException(problem, String.valueOf(mistake.getMessage()));
            }
        }
        return FileException.of(caught);
    }

    private static int errorClass(Problem problem) {
        return switch (problem) {
            case ACCESS -> MPI.ERR_ACCESS;
            case AMODE -> MPI.ERR_AMODE;
            case ARG -> MPI.ERR_ARG;
            case BAD_FILE -> MPI.ERR_BAD_FILE;
            case BUFFER -> MPI.ERR_BUFFER;
            case CONVERSION -> MPI.ERR_CONVERSION;
            case COUNT -> MPI.ERR_COUNT;
            case FILE_EXISTS -> MPI.ERR_FILE_EXISTS;
            case FILE_IN_USE -> MPI.ERR_FILE_IN_USE;
            case IO -> MPI.ERR_IO;
            case NO_MEM -> MPI.ERR_NO_MEM;
            case NO_SPACE -> MPI.ERR_NO_SPACE;
            case NO_SUCH_FILE -> MPI.ERR_NO_SUCH_FILE;
            case NOT_SAME -> MPI.ERR_NOT_SAME;
            case OTHER -> MPI.ERR_OTHER;
            case QUOTA -> MPI.ERR_QUOTA;
            case READ_ONLY -> MPI.ERR_READ_ONLY;
            case REQUEST -> MPI.ERR_REQUEST;
            case TYPE -> MPI.ERR_TYPE;
            case UNSUPPORTED_DATAREP -> MPI.ERR_UNSUPPORTED_DATAREP;
            case UNSUPPORTED_OPERATION -> MPI.ERR_UNSUPPORTED_OPERATION;
        };
    }
}
