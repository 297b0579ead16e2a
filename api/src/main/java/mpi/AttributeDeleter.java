package mpi;

import org.jspecify.annotations.Nullable;

/**
 * Is told when an attribute is deleted or replaced, or its handle is freed. It may call MPI.
 *
 * @param <H> the kind of handle
 */
@FunctionalInterface
public interface AttributeDeleter<H> {
    /** If it throws, the attribute stays and the call fails. */
    void delete(H handle, int keyval, @Nullable Object value);
}
