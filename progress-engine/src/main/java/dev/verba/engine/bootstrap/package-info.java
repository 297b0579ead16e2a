/** How a rank learns its place in the job, swaps addresses and ends the job. May use {@code params}. */
@NullMarked
package dev.verba.engine.bootstrap;

import org.jspecify.annotations.NullMarked;
