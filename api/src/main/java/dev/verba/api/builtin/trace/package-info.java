/** The tool {@code trace}: every call on a timeline, in Chrome's JSON format. May use only the public API. */
@NullMarked
package dev.verba.api.builtin.trace;

import org.jspecify.annotations.NullMarked;
