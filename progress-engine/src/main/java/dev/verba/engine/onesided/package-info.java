/**
 * One-sided communication: windows, their epochs, and the three ways in which an access is carried (shared memory, a
 * card's reads and writes, messages). May use {@code message} and what lies below it, and {@code datatype}. Callers hold
 * the engine's lock, which a call gives up while it waits.
 */
@NullMarked
package dev.verba.engine.onesided;

import org.jspecify.annotations.NullMarked;
