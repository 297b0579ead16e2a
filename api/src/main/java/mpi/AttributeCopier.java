package mpi;

import org.jspecify.annotations.Nullable;

/**
 * Decides what a duplicate gets of an attribute. It may call MPI.
 *
 * @param <H> the kind of handle
 */
@FunctionalInterface
public interface AttributeCopier<H> {
    /** {@return the duplicate's value, or null to leave it unset} */
    @Nullable
    Object copy(H original, int keyval, @Nullable Object value);
}
