/**
 * Communicators: their contexts, state and resources, their private channel, their constructors and their topologies. May
 * use {@code membership}, {@code collective} and what lies below them. Callers hold the engine's lock.
 */
@NullMarked
package dev.verba.engine.comm;

import org.jspecify.annotations.NullMarked;
