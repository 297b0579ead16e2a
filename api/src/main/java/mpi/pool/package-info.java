/**
 * Sharing work among ranks: a pool of tasks, a counter, a mutex, and taking turns. It communicates only through the public
 * calls of {@code mpi}, so tools see all that it does. Of the engine it uses the serialisation of objects.
 */
@NullMarked
package mpi.pool;

import org.jspecify.annotations.NullMarked;
