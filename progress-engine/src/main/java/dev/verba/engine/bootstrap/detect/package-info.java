/** Picks the back end by what has started this process. May use all of {@code bootstrap}. */
@NullMarked
package dev.verba.engine.bootstrap.detect;

import org.jspecify.annotations.NullMarked;
