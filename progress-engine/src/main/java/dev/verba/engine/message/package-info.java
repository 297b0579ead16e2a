/**
 * Point-to-point messages: matching, the eager, pipelined and direct protocols, credits, and waiting. May use
 * {@code datatype}, {@code transport}, {@code memory}, {@code params} and {@code diagnostics}. Unless a method says
 * otherwise, its caller holds the {@link dev.verba.engine.message.EngineLock}.
 */
@NullMarked
package dev.verba.engine.message;

import org.jspecify.annotations.NullMarked;
