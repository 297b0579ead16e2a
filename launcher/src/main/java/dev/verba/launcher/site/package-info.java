/** Starts and ends ranks on the host where this code runs. May use {@code hosts}, {@code program}, {@code pmi}, {@code output} and the engine's {@code params} and {@code bootstrap}. */
@NullMarked
package dev.verba.launcher.site;

import org.jspecify.annotations.NullMarked;
