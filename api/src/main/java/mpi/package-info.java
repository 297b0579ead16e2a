/**
 * The Message Passing Interface, with the signatures of Open MPI's Java bindings. Start with {@link mpi.MPI#Init} and
 * {@link mpi.MPI#COMM_WORLD}.
 *
 * <p>A buffer is a primitive array, a heap or direct NIO buffer, or a {@link java.lang.foreign.MemorySegment}. Its data
 * starts at index 0, whatever its position; {@code MPI.slice} starts it elsewhere. Counts are in items of the datatype.
 *
 * <p>This package checks arguments and reports errors, and leaves the rest to the engine. It may use {@code datatype},
 * the engine and the tool hook, but no transport.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
