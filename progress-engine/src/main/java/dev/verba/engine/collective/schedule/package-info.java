/** The language in which collective algorithms are written. It knows no sizes, buffers or datatypes. */
@NullMarked
package dev.verba.engine.collective.schedule;

import org.jspecify.annotations.NullMarked;
