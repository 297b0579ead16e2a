/** Merges the output of ranks, line by line. Uses only the JDK. */
@NullMarked
package dev.verba.launcher.output;

import org.jspecify.annotations.NullMarked;
