package dev.verba.engine.p2p;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;

/** How many messages went by each protocol, how many came before their receive, and what was packed for a card to write. */
record MessageCounters(
        Counter eagerSends,
        Counter pipelinedSends,
        Counter zeroCopySends,
        Counter unexpectedMessages,
        Counter slabBytes) {
    static MessageCounters in(Diagnostics diagnostics) {
        return new MessageCounters(
                diagnostics.counter("eager_sends"),
                diagnostics.counter("pipelined_sends"),
                diagnostics.counter("direct_sends"),
                diagnostics.counter("unexpected_messages"),
                diagnostics.counter("slab_packed_bytes"));
    }
}
