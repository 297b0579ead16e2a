/** Turns the user's program, in any of its forms, into a rank's command. May use the engine's {@code bootstrap}. */
@NullMarked
package dev.verba.launcher.program;

import org.jspecify.annotations.NullMarked;
