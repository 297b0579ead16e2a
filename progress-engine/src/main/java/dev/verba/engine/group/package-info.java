/** Ordered sets of processes, and the communicators made of them. Uses only the JDK. */
@NullMarked
package dev.verba.engine.group;

import org.jspecify.annotations.NullMarked;
