/** The one place through which every MPI call passes, and the tools that see it. May use the engine's parameters. */
@NullMarked
package dev.verba.api.hook;

import org.jspecify.annotations.NullMarked;
