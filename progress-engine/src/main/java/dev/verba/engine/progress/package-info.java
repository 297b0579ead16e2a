/**
 * How a rank gets on with its work: the lock, the one wait loop, idle policies, operations and pollers. It knows nothing of
 * messages. May use {@code datatype}, {@code transport}, {@code params} and {@code diagnostics}. Unless a method says
 * otherwise, its caller holds the {@link dev.verba.engine.progress.EngineLock}.
 */
@NullMarked
package dev.verba.engine.progress;

import org.jspecify.annotations.NullMarked;
