package dev.verba.engine.p2p;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;

/** How many messages went by each protocol, and how many came before their receive. */
record MessageCounters(Counter eagerSends, Counter pipelinedSends, Counter zeroCopySends, Counter unexpectedMessages) {
    static MessageCounters in(Diagnostics diagnostics) {
        return new MessageCounters(
                diagnostics.counter("eager_sends"),
                diagnostics.counter("pipelined_sends"),
                diagnostics.counter("direct_sends"),
                diagnostics.counter("unexpected_messages"));
    }
}
