/** The tool {@code trace}: every call on a timeline, in Chrome's JSON format. May use only the public API. */
@NullMarked
package dev.verba.tools.trace;

import org.jspecify.annotations.NullMarked;
