/**
 * Finds other jobs through ports, and keeps watch on each of their ranks that this one has met. May use the transport
 * contract, {@code transport.connect} and whatever those may use.
 */
@NullMarked
package dev.verba.engine.transport.tie;

import org.jspecify.annotations.NullMarked;
