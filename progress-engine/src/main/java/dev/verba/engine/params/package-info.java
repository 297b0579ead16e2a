/** MCA parameters: their declarations, their sources and the origin of each value. Uses only the JDK. */
@NullMarked
package dev.verba.engine.params;

import org.jspecify.annotations.NullMarked;
