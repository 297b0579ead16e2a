/** Runs ranks on other hosts, through one agent on each: both ends of the line to it. May use {@code site} and all that it may. */
@NullMarked
package dev.verba.launcher.remote;

import org.jspecify.annotations.NullMarked;
