/**
 * Collective operations: the table that picks an algorithm, and the executor of its schedule. May use {@code message},
 * {@code group}, {@code memory}, {@code params} and {@code datatype}. Callers hold the engine's lock.
 */
@NullMarked
package dev.verba.engine.collective;

import org.jspecify.annotations.NullMarked;
