/** The loops of the predefined reductions, on packed numbers. Uses {@code memory} and {@code storage}. */
@NullMarked
package dev.verba.datatype.kernel;

import org.jspecify.annotations.NullMarked;
