package dev.verba.transport.tcp;

import dev.verba.engine.transport.FrameSink;
import java.util.ArrayDeque;

/** The links that have something to deliver, send or report, so that a poll costs nothing for the others. */
final class ActiveLinks {
    private final ArrayDeque<TcpLink> links = new ArrayDeque<>();

    private long turns;

    /** {@return how often the links have been attended to, which is once a poll} */
    long turns() {
        return turns;
    }

    void add(TcpLink link) {
        if (!link.listed) {
            link.listed = true;
            links.addLast(link);
        }
    }

    void checkSources() {
        if (!links.isEmpty()) {
            links.forEach(TcpLink::checkSource);
        }
    }

    /** {@return the work done in giving each link one turn} */
    int attend(FrameSink sink, boolean retryFlush) {
        turns++;
        int work = 0;
        for (int count = links.size(); count > 0; count--) {
            TcpLink link = links.getFirst();
            work += link.attend(sink, retryFlush); // The link stays listed if the sink throws.
            links.removeFirst();
            link.listed = false;
            if (link.needsAttention()) {
                add(link);
            }
        }
        return work;
    }
}
