/** Shared files, helper threads and file descriptors, in forms that a program's interrupts cannot break. Uses nothing else. */
@NullMarked
package dev.verba.engine.os;

import org.jspecify.annotations.NullMarked;
