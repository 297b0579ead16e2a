/** What the built-in tools share. Like a third party's, they may use only {@code mpi} and its subpackages. */
@NullMarked
package dev.verba.tools;

import org.jspecify.annotations.NullMarked;
