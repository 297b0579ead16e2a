package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.engine.os.Errno;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.QueuePair;
import dev.verba.transport.rdma.verbs.QueuePairChange;
import dev.verba.transport.rdma.verbs.QueuePairChange.GlobalRoute;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToReceive;
import dev.verba.transport.rdma.verbs.QueuePairChange.ReadyToSend;
import dev.verba.transport.rdma.verbs.QueuePairChange.Route;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One end's part in making one queue pair of a link. After each of three steps the ends swap verdicts, and both give the lane up
 * if either failed: make a queue pair; point it at the peer's; prove the path.
 */
final class LaneSetup {
    // An objection sorts before a success.
    private static final byte REFUSED = 0;
    private static final byte NO_PATH = 1;
    private static final byte SUCCEEDED = 2;

    private static final byte[] NOTHING = {};
    private static final int SEQUENCE_LIMIT = 1 << 24;
    private static final int HOP_LIMIT = 255;

    /** To SoftRoCE 7 means for ever, and a dead peer would go unnoticed. */
    private static final int RETRIES = 6;

    /** For ever: a peer that has promised more buffers than it could pin may compute for any time. */
    private static final int RNR_RETRIES = 7;

    /** 0.04 ms. Credit makes it rare that a send finds no buffer, and brief. */
    private static final int RNR_TIMER = 4;

    private static final long SHORTEST_PROOF_NANOS = 1_000_000_000L;
    private static final long LONGEST_PROOF_NANOS = 15_000_000_000L;

    /** A large job starts with a burst of look-ups for Ethernet addresses, of which some time out. */
    private static final int FEWEST_TRIES_TO_RESOLVE = 5;

    private static final long FIRST_PAUSE_NANOS = 1_000_000;

    /**
     * Why a lane was given up, in the same words at both ends.
     *
     * @param noPath whether the network is to blame, and not a card's resources
     */
    record Objection(boolean noPath, String reason) {}

    /** It throws {@link TransportUnavailableException} if there is no path. */
    private interface Step {
        byte[] run() throws VerbsException, TransportUnavailableException, IOException;
    }

    private record Offer(Connection connection, PinnedMemory inbox, Endpoint endpoint) {}

    private final int peer;
    private final Negotiation negotiation;
    private final Cards cards;
    private final Card card;
    private final boolean carriesFrames;
    private final QueuePairs connections;
    private final Params params;
    private final Teardown linkTeardown;

    /** Long enough for the card to send a lost packet again, several times. */
    private final long patienceNanos;

    private @Nullable Offer offer;
    private @Nullable Endpoint far;
    private @Nullable Objection objection;
    private @Nullable VerbsException refusedWrite;
    private boolean kept;

    LaneSetup(int peer, Negotiation negotiation, Cards cards, Card card, boolean carriesFrames) {
        this.peer = peer;
        this.negotiation = negotiation;
        this.cards = cards;
        this.card = card;
        this.carriesFrames = carriesFrames;
        connections = cards.queuePairs();
        params = cards.context().params();
        linkTeardown = connections.newTeardown();
        patienceNanos = Math.clamp(4 * RdmaParams.timeoutNanos(params), SHORTEST_PROOF_NANOS, LONGEST_PROOF_NANOS);
    }

    /** Takes the lanes through each step side by side, so that several dead paths cost one wait. */
    static void proveTogether(List<LaneSetup> lanes) throws IOException {
        for (LaneSetup lane : lanes) {
            byte[] endpoint = lane.together(() -> lane.connections.whileOpen(lane::prepare));
            lane.far = lane.objection == null ? Endpoint.decode(endpoint) : null;
        }
        for (LaneSetup lane : lanes) {
            var _ = lane.together(lane::connect);
        }
        for (LaneSetup lane : lanes) {
            lane.writeProof();
        }
        long startNanos = System.nanoTime();
        for (LaneSetup lane : lanes) {
            var _ = lane.together(() -> lane.awaitProof(startNanos));
        }
    }

    @Nullable
    Objection objection() {
        return objection;
    }

    LinkTerms terms() {
        return LinkTerms.between(mine().endpoint(), theirs());
    }

    Lane.Proved keep(int rail, long weight) {
        kept = true;
        return new Lane.Proved(card, mine().connection(), linkTeardown, rail, weight, mine().inbox(), theirs());
    }

    void discardUnlessKept() {
        if (!kept) {
            connections.finish(linkTeardown);
        }
    }

    private Offer mine() {
        return Objects.requireNonNull(offer);
    }

    private Endpoint theirs() {
        return Objects.requireNonNull(far);
    }

    /** {@return what the peer's same step gave} If either step fails, or an earlier one has, there is an objection instead. */
    private byte[] together(Step step) throws IOException {
        if (objection != null) {
            return NOTHING;
        }
        byte[] mine;
        try {
            mine = verdict(SUCCEEDED, step.run());
        } catch (VerbsException e) {
            mine = objecting(REFUSED, card.port().name() + ": " + cards.explain(e));
        } catch (TransportUnavailableException e) {
            mine = objecting(NO_PATH, String.valueOf(e.getMessage()));
        }
        byte[] theirs = negotiation.exchange(mine);
        if (theirs.length == 0) {
            throw new ProtocolException("rank " + peer + " gave no verdict on RDMA");
        }
        if (mine[0] == SUCCEEDED && theirs[0] == SUCCEEDED) {
            return Arrays.copyOfRange(theirs, 1, theirs.length);
        }
        byte[] told = Arrays.compare(mine, theirs) < 0 ? mine : theirs;
        objection = new Objection(told[0] == NO_PATH, new String(told, 1, told.length - 1, StandardCharsets.UTF_8));
        return NOTHING;
    }

    private byte[] objecting(byte kind, String reason) {
        int rank = cards.context().bootstrap().rank();
        return verdict(kind, ("on rank " + rank + ", " + reason).getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] verdict(byte outcome, byte[] body) {
        return ByteBuffer.allocate(1 + body.length).put(outcome).put(body).array();
    }

    private byte[] prepare() throws VerbsException {
        PinnedMemory inbox = PinnedMemory.allocate(
                card.domain(), CreditLine.INBOX_BYTES, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
        linkTeardown.add(inbox::close);
        Connection connection = card.connect(carriesFrames, linkTeardown);
        LocalPort port = card.port();
        Endpoint endpoint = new Endpoint(
                port.state().ethernet(),
                port.state().lid(),
                port.gid(),
                port.state().needsGlobalRoute(),
                port.pkey(),
                port.state().mtuBytes(),
                port.state().maxMessageBytes(),
                port.device().readsServed(),
                port.device().readsStarted(),
                connection.queuePair().inlineBytes(),
                card.budget().frameBytes(),
                connection.window() == null ? 0 : connection.window().first(),
                connection.number(),
                ThreadLocalRandom.current().nextInt(SEQUENCE_LIMIT),
                card.nonce().seed(),
                inbox.address(),
                inbox.region().remoteKey());
        offer = new Offer(connection, inbox, endpoint);
        return endpoint.encode();
    }

    private byte[] connect() throws VerbsException, TransportUnavailableException, IOException {
        QueuePair queuePair = mine().connection().queuePair();
        Endpoint theirs = theirs();
        LinkTerms terms = terms();
        ReadyToReceive receiving = new ReadyToReceive(
                routeTo(theirs),
                terms.mtuBytes(),
                theirs.queuePairNumber(),
                theirs.sequence(),
                terms.readDepth(),
                RNR_TIMER);
        long startNanos = System.nanoTime();
        for (int tries = 1; ; tries++) {
            try {
                modify(queuePair, receiving);
                break;
            } catch (VerbsException e) {
                // On RoCE the kernel looks for the peer's Ethernet address now, and times out if there is none.
                boolean timedOut = e.errno() == Errno.ETIMEDOUT;
                if (!timedOut && e.errno() != Errno.ENETUNREACH && e.errno() != Errno.EHOSTUNREACH) {
                    throw e;
                }
                if (!timedOut || (tries >= FEWEST_TRIES_TO_RESOLVE && System.nanoTime() - startNanos > patienceNanos)) {
                    throw TransportUnavailableException.broken(card.port().describe() + " cannot connect to "
                            + theirs.describe() + ": " + e.getMessage() + "; " + advice(theirs, terms));
                }
                LockSupport.parkNanos(Math.min((long) tries * tries * FIRST_PAUSE_NANOS, patienceNanos / 8));
            }
        }
        modify(
                queuePair,
                new ReadyToSend(
                        mine().endpoint().sequence(),
                        terms.readDepth(),
                        params.get(RdmaParams.TIMEOUT),
                        RETRIES,
                        RNR_RETRIES));
        return NOTHING;
    }

    private void modify(QueuePair queuePair, QueuePairChange change) throws VerbsException, IOException {
        connections.whileOpen(() -> {
            queuePair.modify(change);
            return NOTHING;
        });
    }

    /** Within an InfiniBand subnet the LID is enough, and spares each packet the global header. Routers go by another LID. */
    private Route routeTo(Endpoint theirs) {
        LocalPort port = card.port();
        boolean routed = !theirs.ethernet()
                && theirs.gid().infinibandSubnet() != port.gid().infinibandSubnet();
        boolean global =
                theirs.ethernet() || theirs.needsGlobalRoute() || port.state().needsGlobalRoute() || routed;
        return new Route(
                port.name().number(),
                routed ? theirs.gid().routableLid() : theirs.lid(),
                params.get(RdmaParams.SERVICE_LEVEL),
                global ? new GlobalRoute(theirs.gid(), port.gidIndex(), HOP_LIMIT, port.trafficClass()) : null);
    }

    private void writeProof() throws IOException {
        try {
            if (objection == null) {
                connections.whileOpen(() -> {
                    card.nonce().write(mine().connection().queuePair(), theirs(), terms().mtuBytes());
                    return NOTHING;
                });
            }
        } catch (VerbsException e) {
            refusedWrite = e;
        }
    }

    private byte[] awaitProof(long startNanos) throws VerbsException, TransportUnavailableException, IOException {
        if (refusedWrite != null) {
            throw refusedWrite;
        }
        byte[] expected = Nonce.expectedFrom(theirs(), terms().mtuBytes());
        MemorySegment inbox = mine().inbox().segment().asSlice(0, expected.length);
        while (true) {
            long waitedNanos = System.nanoTime() - startNanos;
            // A write's bytes land in no promised order, so all of them are compared.
            if (connections.whileOpen(() -> Arrays.equals(inbox.toArray(JAVA_BYTE), expected))) {
                return NOTHING;
            }
            if (waitedNanos > patienceNanos) {
                throw TransportUnavailableException.broken(noPath(theirs(), terms()));
            }
            LockSupport.parkNanos(Math.min(waitedNanos / 4, 10_000_000));
        }
    }

    private String noPath(Endpoint theirs, LinkTerms terms) {
        return "there is no RDMA path: a write from " + theirs.describe() + " did not reach "
                + card.port().describe()
                + " within " + patienceNanos / 1_000_000 + " ms; " + advice(theirs, terms);
    }

    private static String advice(Endpoint theirs, LinkTerms terms) {
        return (theirs.ethernet()
                        ? "check that the network passes RoCE (UDP port 4791) with " + terms.mtuBytes()
                                + "-byte payloads, or set " + RdmaParams.IPADDR_INCLUDE.name() + ", "
                                + RdmaParams.GID_INDEX.name()
                        : "check that both ports are on one fabric and in one partition, or set "
                                + RdmaParams.PKEY.name())
                + " or " + RdmaParams.IF_INCLUDE.name();
    }
}
