/** Ordered sets of processes, their names, and contexts. Uses only the JDK. */
@NullMarked
package dev.verba.engine.group;

import org.jspecify.annotations.NullMarked;
