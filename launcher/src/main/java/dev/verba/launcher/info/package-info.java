/** The command {@code verba-info}. May use {@code program} and the engine's {@code params} and {@code transport}. */
@NullMarked
package dev.verba.launcher.info;

import org.jspecify.annotations.NullMarked;
