/**
 * Moves a failed link's traffic to a new link, with no frame lost, repeated or reordered. May use the transport contract,
 * {@code memory} and {@code diagnostics}.
 */
@NullMarked
package dev.verba.engine.transport.failover;

import org.jspecify.annotations.NullMarked;
