/** Pools of off-heap slabs, registered once with a card where there is one. May use {@code diagnostics} and {@code params}. */
@NullMarked
package dev.verba.engine.memory;

import org.jspecify.annotations.NullMarked;
