/** The launcher's side of PMI-1. May use the engine's {@code bootstrap}. */
@NullMarked
package dev.verba.launcher.pmi;

import org.jspecify.annotations.NullMarked;
