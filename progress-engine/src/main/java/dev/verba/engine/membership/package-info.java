/**
 * Who is alive and who has left: the end of a job, waits that cannot end, other jobs and their keep-alive, ports and names.
 * It knows groups, but no communicators. May use {@code p2p}, {@code group}, {@code bootstrap} and what lies below them.
 */
@NullMarked
package dev.verba.engine.membership;

import org.jspecify.annotations.NullMarked;
