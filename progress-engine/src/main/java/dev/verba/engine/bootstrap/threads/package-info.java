/** The back end of ranks that are threads of one process. May use {@code bootstrap}. */
@NullMarked
package dev.verba.engine.bootstrap.threads;

import org.jspecify.annotations.NullMarked;
