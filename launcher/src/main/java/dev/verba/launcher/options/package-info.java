/** The command line of {@code mpiexec}. May use {@code hosts}, {@code site}, {@code program}, {@code output} and the engine's {@code params} and {@code bootstrap}. */
@NullMarked
package dev.verba.launcher.options;

import org.jspecify.annotations.NullMarked;
