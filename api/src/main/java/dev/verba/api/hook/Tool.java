package dev.verba.api.hook;

import org.jspecify.annotations.Nullable;

/** The first release's form of a tool, which {@code mpi_tools} still finds. New tools implement {@code mpi.tool.Tool}. */
public interface Tool {
    String name();

    /** {@return the call's result} That is usually {@link Call#proceed}'s. MPI calls made from here are not seen. */
    @Nullable
    Object intercept(Call call);
}
