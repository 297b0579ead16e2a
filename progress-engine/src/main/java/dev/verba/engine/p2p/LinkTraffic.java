package dev.verba.engine.p2p;

import dev.verba.engine.diagnostics.Counter;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.diagnostics.EventKind;
import dev.verba.engine.diagnostics.EventSource;

/** Counts the payload that is sent on one link, and adds it to its transport's totals by protocol. */
public final class LinkTraffic {
    private final int peer;
    private final String transport;
    private final Counter eagerBytes;
    private final Counter pipelinedBytes;
    private final Counter zeroCopyBytes;
    private final EventSource accepted;
    private long messages;
    private long bytes;

    LinkTraffic(int peer, String transport, Diagnostics diagnostics) {
        this.peer = peer;
        this.transport = transport;
        this.eagerBytes = diagnostics.counter(transport + "_eager_bytes");
        this.pipelinedBytes = diagnostics.counter(transport + "_pipelined_bytes");
        this.zeroCopyBytes = diagnostics.counter(transport + "_direct_bytes");
        this.accepted = diagnostics.events(EventKind.RENDEZVOUS_SEND);
        diagnostics.events(EventKind.LINK_OPENED).raise(peer, transport);
    }

    void countEager(long payloadBytes) {
        messages++;
        bytes += payloadBytes;
        eagerBytes.add(payloadBytes);
    }

    void countAccepted(long pipelined, long zeroCopy) {
        messages++;
        bytes += pipelined + zeroCopy;
        pipelinedBytes.add(pipelined);
        zeroCopyBytes.add(zeroCopy);
        if (accepted.isWatched()) {
            accepted.raise(peer, transport, pipelined, zeroCopy);
        }
    }

    public int peer() {
        return peer;
    }

    public String transport() {
        return transport;
    }

    public long messages() {
        return messages;
    }

    public long bytes() {
        return bytes;
    }
}
