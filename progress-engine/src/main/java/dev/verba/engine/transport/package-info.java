/**
 * The contract that transports keep, and the choice of one for each peer. May use {@code params}, {@code bootstrap},
 * {@code memory}, {@code os} and {@code diagnostics}; knows nothing of tags, communicators or datatypes.
 */
@NullMarked
package dev.verba.engine.transport;

import org.jspecify.annotations.NullMarked;
