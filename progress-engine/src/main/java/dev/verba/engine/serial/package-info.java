/**
 * Turns objects into messages and back, with a filter. Plain data takes a compact form of our own, and all else Java's
 * serialisation. It uses the engine's parameters and errors, and the datatypes' chains of arrays.
 */
@NullMarked
package dev.verba.engine.serial;

import org.jspecify.annotations.NullMarked;
