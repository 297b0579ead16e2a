/** The tool {@code profile}: totals by operation, rank, link and call site. May use only the public API. */
@NullMarked
package dev.verba.tools.profile;

import org.jspecify.annotations.NullMarked;
