/**
 * Gets one authenticated socket between two ranks, on helper threads, and leaves it to the caller to make a link of it.
 * May use the transport contract, {@code params} and {@code bootstrap}.
 */
@NullMarked
package dev.verba.engine.transport.connect;

import org.jspecify.annotations.NullMarked;
