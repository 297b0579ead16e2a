/** Watches and ends the ranks of a job, wherever they run. May use every package beside it but {@code options} and {@code info}, and the engine's {@code params} and {@code bootstrap}. */
@NullMarked
package dev.verba.launcher.job;

import org.jspecify.annotations.NullMarked;
