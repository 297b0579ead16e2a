/** Turns objects into messages and back, with a filter. It uses only the engine's parameters. */
@NullMarked
package dev.verba.engine.serial;

import org.jspecify.annotations.NullMarked;
