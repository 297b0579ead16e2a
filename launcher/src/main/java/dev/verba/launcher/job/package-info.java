/** Places, starts, watches and ends the ranks of a job. May use {@code program}, {@code pmi}, {@code output} and the engine's {@code params} and {@code bootstrap}. */
@NullMarked
package dev.verba.launcher.job;

import org.jspecify.annotations.NullMarked;
