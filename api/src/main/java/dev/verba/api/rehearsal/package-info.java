/** The program from which the JVM's ahead-of-time cache for ranks is recorded. It may use the public API alone. */
@NullMarked
package dev.verba.api.rehearsal;

import org.jspecify.annotations.NullMarked;
