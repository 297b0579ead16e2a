/**
 * The calls of libibverbs that reliable connections need, as interfaces, and their binding through
 * {@code java.lang.foreign}. Knows nothing of MPI. Uses only the JDK and {@code NativeMemory}.
 *
 * <p>{@link dev.verba.transport.rdma.verbs.ConnectionManager} binds librdmacm, which connects by IP address. The classes
 * named {@code Managed} are the objects on a device that it has opened, with chains of requests and completion events.
 *
 * <p>As in C, nothing may be used after it is closed, and an object is closed before those that it was made from.
 * Different objects may be used by different threads at once; one queue is used by one thread at a time.
 */
@NullMarked
package dev.verba.transport.rdma.verbs;

import org.jspecify.annotations.NullMarked;
