/** How the library refuses a call, with one of the standard's error classes. May use {@code progress}, {@code params} and {@code datatype}. */
@NullMarked
package dev.verba.engine.error;

import org.jspecify.annotations.NullMarked;
