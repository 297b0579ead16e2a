/** What a rank tells about itself: counters and notices. Uses only the JDK. */
@NullMarked
package dev.verba.engine.diagnostics;

import org.jspecify.annotations.NullMarked;
