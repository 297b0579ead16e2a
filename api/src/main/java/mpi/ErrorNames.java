package mpi;

import java.lang.reflect.Field;

/** Names error classes after the constants of {@link MPI}. */
final class ErrorNames {
    private ErrorNames() {}

    static String of(int errorClass) {
        try {
            for (Field field : MPI.class.getFields()) {
                if (errorClass != MPI.SUCCESS
                        && field.getName().startsWith("ERR_")
                        && field.getInt(null) == errorClass) {
                    return "MPI_" + field.getName();
                }
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError("MPI's constants are public", e);
        }
        return errorClass == MPI.SUCCESS ? "MPI_SUCCESS" : "error " + errorClass;
    }
}
