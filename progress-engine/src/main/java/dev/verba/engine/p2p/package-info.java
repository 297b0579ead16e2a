/**
 * Point-to-point messages: matching, the eager, rendezvous and zero-copy protocols, flow control, loans of memory, buffered and
 * partitioned sends, and the frames by which ranks find out that a wait cannot end. May use {@code progress} and what that
 * may use, {@code error} and {@code memory}. Unless a method says otherwise, its caller holds the engine's lock.
 */
@NullMarked
package dev.verba.engine.p2p;

import org.jspecify.annotations.NullMarked;
