/**
 * The TCP transport: Netty's NIO channels, driven by whichever thread holds the engine. May use the engine's {@code
 * transport}, {@code params}, {@code memory} and {@code diagnostics}.
 */
@NullMarked
package dev.verba.transport.tcp;

import org.jspecify.annotations.NullMarked;
