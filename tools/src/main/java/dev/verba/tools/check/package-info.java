/**
 * The tool {@code check}, which explains deadlocks and calls that do not match. It uses only the public packages {@code
 * mpi} and {@code mpi.tool}.
 *
 * <p>Each rank keeps track of what it has pending, and exchanges {@link dev.verba.tools.check.Note}s with the others.
 * One monitor, the rank's {@link dev.verba.tools.check.StateLock}, guards the state that a deadlock's proof reads. The
 * library calls escorts with its own lock held, so no MPI call is ever made under that monitor.
 */
@NullMarked
package dev.verba.tools.check;

import org.jspecify.annotations.NullMarked;
