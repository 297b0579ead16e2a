/** Runs a job whose ranks are threads of this JVM. It lies above the rest of the engine, and may use all of it. */
@NullMarked
package dev.verba.engine.threads;

import org.jspecify.annotations.NullMarked;
