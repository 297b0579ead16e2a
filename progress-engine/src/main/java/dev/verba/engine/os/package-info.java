/**
 * The operating system, bound once: the C library, page and cache-line sizes, shared files, helper threads and file
 * descriptors, in forms that a program's interrupts cannot break. Uses nothing else.
 */
@NullMarked
package dev.verba.engine.os;

import org.jspecify.annotations.NullMarked;
