/**
 * The collective algorithms, one a file. May use {@code schedule} alone. Costs are for p ranks and n bytes, at α for a
 * message, β for a byte sent and γ for a byte combined. Host-aware ones count h hosts of q ranks.
 */
@NullMarked
package dev.verba.engine.collective.algorithm;

import org.jspecify.annotations.NullMarked;
