/**
 * A rank's side of our own {@code mpiexec}: its ticket, its line for PMI-1 and spawning, and the guard and lifeline that end
 * it. It is no part of the launcher, since a script under {@code mpiexec} may start plain {@code java} with only the library on
 * the class path. May use {@code bootstrap} and {@code pmi}.
 */
@NullMarked
package dev.verba.engine.bootstrap.mpiexec;

import org.jspecify.annotations.NullMarked;
