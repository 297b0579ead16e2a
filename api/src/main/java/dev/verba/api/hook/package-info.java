/**
 * The one place through which every MPI call passes. It lies below {@code mpi}, so it knows handles only as objects, and
 * finds the tools' side as a service. May use the engine.
 */
@NullMarked
package dev.verba.api.hook;

import org.jspecify.annotations.NullMarked;
