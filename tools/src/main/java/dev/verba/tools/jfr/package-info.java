/** The tool {@code jfr}: every call as a Flight Recorder event. May use only the public API. */
@NullMarked
package dev.verba.tools.jfr;

import org.jspecify.annotations.NullMarked;
