package dev.verba.engine.transport.select;

import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Transport;
import dev.verba.engine.transport.connect.Connector;
import dev.verba.engine.transport.select.LinkChooser.Outcome;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The engine's side of the links that open on first use: asks for them, takes them over, and polls their transports. */
final class SocketLinks implements Transport {
    /** Null if only other jobs are reached this way. */
    private final @Nullable Connector connector;

    private final LinkChooser chooser;
    private final @Nullable Link[] links;
    private final boolean besideShm;
    private final BitSet requested = new BitSet();
    private final Map<Integer, Outcome.Made> foreign = new HashMap<>();
    private @Nullable Transport foreignShm;
    private @Nullable Transport rdma;
    private @Nullable Transport tcp;
    private @Nullable PacedPoller pacedTcp;

    /** Puts each finished link into {@code links}, at its peer's index. */
    SocketLinks(@Nullable Connector connector, LinkChooser chooser, @Nullable Link[] links, boolean besideShm) {
        this.connector = connector;
        this.chooser = chooser;
        this.links = links;
        this.besideShm = besideShm;
    }

    LinkChooser chooser() {
        return chooser;
    }

    @Nullable
    Link foreignLink(int peer) {
        Outcome.Made made = foreign.get(peer);
        return made == null ? null : made.link();
    }

    void release(int peer) {
        Outcome.Made made = foreign.remove(peer);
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
    public int poll(FrameSink sink) {
        int work = 0;
        for (Outcome outcome = chooser.nextOutcome(); outcome != null; outcome = chooser.nextOutcome()) {
            switch (outcome) {
                case Outcome.Made made -> adopt(made);
                case Outcome.Failed failed -> sink.onLinkFailure(failed.peer(), failed.failure());
            }
            work++;
        }
        if (foreignShm != null) {
            work += foreignShm.poll(sink);
        }
        if (rdma != null) {
            work += rdma.poll(sink);
        }
        if (pacedTcp != null) {
            work += pacedTcp.poll(sink);
        } else if (tcp != null) {
            work += tcp.poll(sink);
        }
        return work;
    }

    private void adopt(Outcome.Made made) {
        if (made.peer() < links.length) {
            links[made.peer()] = made.link();
        } else {
            foreign.put(made.peer(), made);
        }
        switch (made.name()) {
            case Btl.SHM -> foreignShm = made.transport();
            case Btl.TCP -> tcp = made.transport();
            default -> rdma = made.transport();
        }
        if (tcp != null && (besideShm || foreignShm != null || rdma != null)) {
            pacedTcp = new PacedPoller(tcp, System::nanoTime);
        }
    }

    @Override
    public void close() {
        if (connector != null) {
            connector.close();
        }
        chooser.close();
    }
}
