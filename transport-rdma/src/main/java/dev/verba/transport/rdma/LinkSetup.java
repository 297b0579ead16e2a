package dev.verba.transport.rdma;

import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_LOCAL_WRITE;
import static dev.verba.transport.rdma.verbs.Ibv.IBV_ACCESS_REMOTE_WRITE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.QueuePair;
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
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One end's part in making a link. After each of four steps the ends swap verdicts, and both give up if either failed:
 * make a queue pair; point it at the peer's; prove the path; show the link to polls.
 */
final class LinkSetup {
    private static final byte SUCCEEDED = 1;
    private static final byte FAILED = 0;
    private static final byte[] NOTHING = {};
    private static final int SEQUENCE_LIMIT = 1 << 24;
    private static final int HOP_LIMIT = 255;

    /** To SoftRoCE 7 means for ever, and a dead peer would go unnoticed. */
    private static final int RETRIES = 6;

    /** For ever: a peer that is computing posts no receives, however long that takes. */
    private static final int RNR_RETRIES = 7;

    /** 0.64 ms. */
    private static final int RNR_TIMER = 12;

    private static final long SHORTEST_PROOF_NANOS = 1_000_000_000L;
    private static final long LONGEST_PROOF_NANOS = 15_000_000_000L;

    private interface Step {
        byte[] run() throws VerbsException, TransportUnavailableException, IOException;
    }

    private record Offer(Connection connection, PinnedMemory inbox, Endpoint endpoint) {}

    private final int peer;
    private final Negotiation negotiation;
    private final Card card;
    private final QueuePairs connections;
    private final TransportContext context;
    private final Params params;
    private final Teardown inboxTeardown;
    private final Teardown linkTeardown;
    private @Nullable Offer offer;

    LinkSetup(int peer, Negotiation negotiation, Card card, QueuePairs connections, TransportContext context) {
        this.peer = peer;
        this.negotiation = negotiation;
        this.card = card;
        this.connections = connections;
        this.context = context;
        params = context.params();
        inboxTeardown = connections.newTeardown();
        linkTeardown = connections.newTeardown();
    }

    RdmaLink run(LinkTable table) throws TransportUnavailableException, IOException {
        RdmaLink link;
        try {
            Endpoint theirs = Endpoint.decode(together(() -> connections.whileOpen(this::prepare)));
            Offer mine = Objects.requireNonNull(offer);
            LinkTerms terms = LinkTerms.between(mine.endpoint(), theirs);
            together(() -> {
                requireSameKind(theirs);
                try {
                    return connections.whileOpen(() -> connect(mine, theirs, terms));
                } catch (VerbsException e) {
                    // On RoCE the kernel looks for the peer's Ethernet address now, and times out if there is none.
                    throw TransportUnavailableException.broken(card.port().describe() + " cannot connect to "
                            + theirs.describe() + ": " + e.getMessage() + "; " + advice(theirs, terms));
                }
            });
            together(() -> prove(mine, theirs, terms));
            link = new RdmaLink(peer, mine.connection(), terms, card, table, context);
        } catch (TransportUnavailableException | IOException | RuntimeException e) {
            connections.finish(linkTeardown);
            throw e;
        } finally {
            connections.finish(inboxTeardown);
        }
        // From here on a poll may touch the link, so it stays until it is released, whatever happens.
        connections.assign(link, linkTeardown);
        table.add(link);
        together(() -> NOTHING);
        return link;
    }

    /** {@return what the peer's same step gave} If either step failed, both ends throw with the same words. */
    private byte[] together(Step step) throws TransportUnavailableException, IOException {
        byte[] mine;
        try {
            mine = verdict(SUCCEEDED, step.run());
        } catch (VerbsException e) {
            mine = objection(card.port().name() + ": " + card.budget().explain(e));
        } catch (TransportUnavailableException e) {
            mine = objection(String.valueOf(e.getMessage()));
        }
        byte[] theirs = negotiation.exchange(mine);
        if (theirs.length == 0) {
            throw new ProtocolException("rank " + peer + " gave no verdict on RDMA");
        }
        if (mine[0] == SUCCEEDED && theirs[0] == SUCCEEDED) {
            return Arrays.copyOfRange(theirs, 1, theirs.length);
        }
        byte[] told = Arrays.compare(mine, theirs) < 0 ? mine : theirs; // An objection sorts before a success.
        throw TransportUnavailableException.broken(new String(told, 1, told.length - 1, StandardCharsets.UTF_8));
    }

    private byte[] objection(String reason) {
        return verdict(
                FAILED, ("on rank " + context.bootstrap().rank() + ", " + reason).getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] verdict(byte outcome, byte[] body) {
        return ByteBuffer.allocate(1 + body.length).put(outcome).put(body).array();
    }

    private byte[] prepare() throws VerbsException {
        PinnedMemory inbox =
                PinnedMemory.allocate(card.domain(), Nonce.MAX_BYTES, IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE);
        inboxTeardown.add(inbox::close);
        Connection connection = card.connect(linkTeardown);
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
                connection.number(),
                ThreadLocalRandom.current().nextInt(SEQUENCE_LIMIT),
                card.nonce().seed(),
                inbox.address(),
                inbox.region().remoteKey());
        offer = new Offer(connection, inbox, endpoint);
        return endpoint.encode();
    }

    private void requireSameKind(Endpoint theirs) throws TransportUnavailableException {
        if (theirs.ethernet() != card.port().state().ethernet()) {
            throw TransportUnavailableException.broken(
                    "the port is " + card.port().describe() + ", but the peer's is " + theirs.describe()
                            + "; pick ports of one kind with " + RdmaParams.IF_INCLUDE.name());
        }
    }

    private byte[] connect(Offer mine, Endpoint theirs, LinkTerms terms) throws VerbsException {
        QueuePair queuePair = mine.connection().queuePair();
        queuePair.modify(new ReadyToReceive(
                routeTo(theirs),
                terms.mtuBytes(),
                theirs.queuePairNumber(),
                theirs.sequence(),
                terms.readDepth(),
                RNR_TIMER));
        queuePair.modify(new ReadyToSend(
                mine.endpoint().sequence(), terms.readDepth(), params.get(RdmaParams.TIMEOUT), RETRIES, RNR_RETRIES));
        return NOTHING;
    }

    /** Within an InfiniBand subnet the LID is enough, and spares each packet the global header. */
    private Route routeTo(Endpoint theirs) {
        LocalPort port = card.port();
        boolean global = theirs.ethernet()
                || theirs.needsGlobalRoute()
                || port.state().needsGlobalRoute()
                || theirs.gid().subnetPrefix() != port.gid().subnetPrefix();
        return new Route(
                port.name().number(),
                theirs.lid(),
                params.get(RdmaParams.SERVICE_LEVEL),
                global
                        ? new GlobalRoute(
                                theirs.gid(), port.gidIndex(), HOP_LIMIT, params.get(RdmaParams.TRAFFIC_CLASS))
                        : null);
    }

    private byte[] prove(Offer mine, Endpoint theirs, LinkTerms terms)
            throws VerbsException, TransportUnavailableException, IOException {
        connections.whileOpen(() -> {
            card.nonce().write(mine.connection().queuePair(), theirs, terms.mtuBytes());
            return NOTHING;
        });
        byte[] expected = Nonce.expectedFrom(theirs, terms.mtuBytes());
        MemorySegment inbox = mine.inbox().segment().asSlice(0, expected.length);
        // Long enough for the card to send a lost packet again, several times.
        long patienceNanos =
                Math.clamp(4 * (4096L << params.get(RdmaParams.TIMEOUT)), SHORTEST_PROOF_NANOS, LONGEST_PROOF_NANOS);
        long start = System.nanoTime();
        while (true) {
            long waitedNanos = System.nanoTime() - start;
            // A write's bytes land in no promised order, so all of them are compared.
            if (connections.whileOpen(() -> Arrays.equals(inbox.toArray(JAVA_BYTE), expected))) {
                return NOTHING;
            }
            if (waitedNanos > patienceNanos) {
                throw TransportUnavailableException.broken(noPath(theirs, terms, patienceNanos));
            }
            LockSupport.parkNanos(Math.min(waitedNanos / 4, 10_000_000));
        }
    }

    private String noPath(Endpoint theirs, LinkTerms terms, long patienceNanos) {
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
