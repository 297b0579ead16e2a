/** The command {@code mpiexec}: its options, and the way from them to a job. May use the packages below it. */
@NullMarked
package dev.verba.launcher;

import org.jspecify.annotations.NullMarked;
