/** The compiled form of a type: where each byte of the packed stream lies in memory. Uses {@code storage}. */
@NullMarked
package dev.verba.datatype.layout;

import org.jspecify.annotations.NullMarked;
