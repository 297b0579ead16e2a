/** Type trees, the cursors that pack and unpack them, reductions and external32. Knows nothing of communication; uses its subpackages and the JDK. */
@NullMarked
package dev.verba.datatype;

import org.jspecify.annotations.NullMarked;
