/**
 * The {@code rdma} transport: reliable connections over InfiniBand or RoCE. May use {@code verbs}, and the engine's
 * {@code transport}, {@code memory}, {@code params} and {@code diagnostics}.
 */
@NullMarked
package dev.verba.transport.rdma;

import org.jspecify.annotations.NullMarked;
