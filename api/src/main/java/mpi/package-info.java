/**
 * The Message Passing Interface. Start with {@link mpi.MPI#start}, {@link mpi.Intracomm} and {@link mpi.Span}. The
 * signatures of Open MPI's Java bindings are here too, and begin with {@link mpi.MPI#Init}.
 *
 * <p>The {@code @MpiCall} above a method names its operation in the standard. A constant is the standard's of the same
 * name, less the prefix {@code MPI_}.
 *
 * <p>A buffer is a primitive array, a heap or direct NIO buffer, or a {@link java.lang.foreign.MemorySegment}. Its data
 * starts at index 0, whatever its position; a span, or {@code MPI.slice}, starts it elsewhere.
 *
 * <p>Every count is in items of its datatype. Displacements count extents in the v collectives, bytes in the w ones, and
 * the target's units in a window. File offsets count etypes, and times are in seconds.
 *
 * <p>This package checks arguments and reports errors, and leaves the rest to the engine. It may use {@code datatype},
 * the engine and the tool hook, but no transport.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
