/**
 * Implements {@code mpi.tool}: finds a rank's tools, passes calls through them, and describes those calls. None of it is
 * loaded unless a tool is chosen. May use {@code mpi}, the hook and the engine.
 */
@NullMarked
package dev.verba.api.tooling;

import org.jspecify.annotations.NullMarked;
