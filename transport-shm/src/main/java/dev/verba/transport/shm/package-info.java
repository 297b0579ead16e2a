/**
 * The transport between ranks of one host: queues in mapped files, and cross-memory attach. May use the engine's
 * {@code transport}, {@code params}, {@code bootstrap}, {@code memory} and {@code diagnostics}, and native memory.
 */
@NullMarked
package dev.verba.transport.shm;

import org.jspecify.annotations.NullMarked;
