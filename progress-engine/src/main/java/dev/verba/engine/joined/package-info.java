/**
 * Jobs with no launcher: their ranks meet at rank 0, and then serve each other as a launcher would. May use {@code transport}
 * for its authenticated sockets, and what lies below that.
 */
@NullMarked
package dev.verba.engine.joined;

import org.jspecify.annotations.NullMarked;
