package dev.verba.api.hook;

import org.jspecify.annotations.Nullable;

/** Sees the program's MPI calls. Found with {@link java.util.ServiceLoader}, and chosen by {@code mpi_tools}. */
public interface Tool {
    String name();

    /** {@return the call's result} That is usually {@link Call#proceed}'s. MPI calls made from here are not seen. */
    @Nullable
    Object intercept(Call call);
}
