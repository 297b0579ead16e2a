/** Reads, writes and copies memory by address or array index. Uses only the JDK. */
@NullMarked
package dev.verba.datatype.memory;

import org.jspecify.annotations.NullMarked;
