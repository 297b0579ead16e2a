/** The back end of a process that no launcher has started, which is a job of one rank. May use {@code bootstrap}. */
@NullMarked
package dev.verba.engine.bootstrap.singleton;

import org.jspecify.annotations.NullMarked;
