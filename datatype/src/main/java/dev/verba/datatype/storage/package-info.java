/** Finds the memory behind a user's buffer and copies to and from it, with one set of loops for each kind of memory. Uses {@code memory} and the JDK. */
@NullMarked
package dev.verba.datatype.storage;

import org.jspecify.annotations.NullMarked;
