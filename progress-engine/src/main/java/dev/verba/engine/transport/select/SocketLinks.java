package dev.verba.engine.transport.select;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Transport;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.connect.Connector;
import dev.verba.engine.transport.failover.Failover;
import dev.verba.engine.transport.select.LinkChooser.Outcome;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The engine's side of the links that open on first use: asks for them, takes them over, and polls their transports. */
final class SocketLinks implements Transport {
    /** Null if only other jobs are reached this way. */
    private final @Nullable Connector connector;

    private final LinkChooser chooser;
    private final @Nullable Link[] links;
    private final boolean besideHostLinks;
    private final Diagnostics diagnostics;
    private final Failover failover;
    private final BitSet requested = new BitSet();
    private final BitSet released = new BitSet();
    private final Map<Integer, Outcome.Made> open = new HashMap<>();
    private final Map<Transport, TransportProvider> inUse = new LinkedHashMap<>();

    // Each transport in use is in one of these.
    private Transport[] unpaced = {};
    private PacedPoller[] paced = {};

    /** Puts each finished link into {@code links}, at its peer's index. */
    SocketLinks(
            @Nullable Connector connector,
            LinkChooser chooser,
            @Nullable Link[] links,
            boolean besideHostLinks,
            Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        failover = new Failover(links.length, this::redial, this::releaseCarrier);
        this.connector = connector;
        this.chooser = chooser;
        this.links = links;
        this.besideHostLinks = besideHostLinks;
    }

    LinkChooser chooser() {
        return chooser;
    }

    @Nullable
    Link foreignLink(int peer) {
        Outcome.Made made = open.get(peer);
        return made == null ? null : made.link();
    }

    void release(int peer) {
        released.set(peer, peer < links.length);
        failover.release(peer);
        releaseCarrier(peer);
    }

    private void redial(int peer, int round) {
        Objects.requireNonNull(connector).reconnect(peer, round);
    }

    private void releaseCarrier(int peer) {
        Outcome.Made made = open.remove(peer);
        if (made != null) {
            made.transport().release(made.link());
        }
    }

    void request(int peer) {
        if (connector != null && !requested.get(peer)) {
            requested.set(peer);
            connector.connect(peer);
        }
    }

    void lookUpAhead(int peer) {
        if (connector != null && !requested.get(peer)) {
            connector.lookUpAhead(peer);
        }
    }

    boolean needsLauncher() {
        return connector != null && connector.needsLauncher();
    }

    @Override
    public int poll(FrameSink engine) {
        int work = 0;
        FrameSink sink = failover.before(engine);
        for (Outcome outcome = chooser.nextOutcome(); outcome != null; outcome = chooser.nextOutcome()) {
            handle(outcome);
            sink = failover.before(engine);
            work++;
        }
        for (Transport transport : unpaced) {
            work += transport.poll(sink);
        }
        for (PacedPoller poller : paced) {
            work += poller.poll(sink);
        }
        return work + failover.poll(work == 0);
    }

    private void handle(Outcome outcome) {
        switch (outcome) {
            case Outcome.Made made -> adopt(made);
            case Outcome.Moving moving -> failover.begin(moving.move());
            case Outcome.Failed failed -> failover.onUnreachable(failed.peer(), failed.failure());
        }
    }

    private void adopt(Outcome.Made made) {
        if (made.peer() < links.length) {
            if (links[made.peer()] != null) {
                diagnostics.counter("link_moves").increment();
            }
            links[made.peer()] = failover.adopt(made.peer(), made.link(), chooser.couldReplace(made.link()));
        }
        open.put(made.peer(), made);
        if (released.get(made.peer())) {
            release(made.peer());
        }
        if (inUse.put(made.transport(), made.provider()) == null) {
            arrangePolling();
        }
        failover.catchUp(made.peer());
    }

    private void arrangePolling() {
        boolean alone = !besideHostLinks && inUse.size() == 1;
        List<Transport> everyTime = new ArrayList<>();
        List<PacedPoller> lessOften = new ArrayList<>();
        for (Map.Entry<Transport, TransportProvider> each : inUse.entrySet()) {
            if (alone || !each.getValue().pollsBySystemCall()) {
                everyTime.add(each.getKey());
            } else {
                lessOften.add(new PacedPoller(each.getKey(), System::nanoTime));
            }
        }
        unpaced = everyTime.toArray(new Transport[0]);
        paced = lessOften.toArray(new PacedPoller[0]);
    }

    @Override
    public void close() {
        if (connector != null) {
            connector.close();
        }
        chooser.close();
    }
}
