/**
 * Parallel files: views, file pointers, and independent and two-phase access. {@link ParallelFile} is the way in. It may
 * use {@code comm} and all that lies below it. Everything here runs under the engine's lock, except the
 * tasks that {@link Disk} is given.
 */
@NullMarked
package dev.verba.engine.file;

import org.jspecify.annotations.NullMarked;
