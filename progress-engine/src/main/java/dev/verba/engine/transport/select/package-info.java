/**
 * Chooses a transport for each peer, and presents all links as one {@link dev.verba.engine.transport.Network}. May use
 * the transport contract, {@code transport.connect}, {@code transport.failover} and whatever those may use.
 */
@NullMarked
package dev.verba.engine.transport.select;

import org.jspecify.annotations.NullMarked;
