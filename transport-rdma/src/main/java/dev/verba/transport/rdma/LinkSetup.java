package dev.verba.transport.rdma;

import dev.verba.engine.params.Params;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.PathPlanner.Pair;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * One end's part in making a link. The ends swap their ports, and what they know of the paths between those. Then they prove the
 * best paths, a lane at a time, until one can carry the frames.
 */
final class LinkSetup {
    /** About what one queue pair can read on today's cards. */
    private static final long MEGABITS_PER_QUEUE_PAIR = 300_000;

    private static final int MOST_QUEUE_PAIRS = 4;
    private static final int MOST_REASON_CHARS = 700;

    // What an end knows of a path, from the best news to the worst.
    private static final byte UNKNOWN = 0;
    private static final byte DOUBTFUL = 1;
    private static final byte BROKEN_CARD = 2;
    private static final byte FAILED = 3;

    private final int peer;
    private final Negotiation negotiation;
    private final Cards cards;
    private final Params params;

    /** The link that this one renews, whose rails and terms it keeps. */
    private final RdmaLink.@Nullable Found earlier;

    private final List<Card> offered;
    private final SequencedSet<String> setbacks = new LinkedHashSet<>();

    LinkSetup(int peer, Negotiation negotiation, Cards cards, RdmaLink.@Nullable Found earlier) {
        this.peer = peer;
        this.negotiation = negotiation;
        this.cards = cards;
        this.earlier = earlier;
        params = cards.context().params();
        offered = earlier == null ? cards.all() : earlier.rails();
    }

    RdmaLink run() throws TransportUnavailableException, IOException {
        List<PortOffer> mine = offers();
        // Ranks of two jobs may have one number, so a draw decides which end leads.
        long draw = ThreadLocalRandom.current().nextLong();
        byte[] ports = PortOffer.encode(mine);
        ByteBuffer answer = ByteBuffer.wrap(negotiation.exchange(ByteBuffer.allocate(Long.BYTES + ports.length)
                .putLong(draw)
                .put(ports)
                .array()));
        boolean leads = draw < answer.getLong();
        List<PortOffer> theirs = PortOffer.decode(Arrays.copyOfRange(answer.array(), Long.BYTES, answer.limit()));
        List<Pair> possible = possiblePairs(mine, theirs, leads);
        if (possible.isEmpty()) {
            throw TransportUnavailableException.broken("there is no RDMA path between "
                    + (leads ? mine : theirs).getFirst().describe() + " and "
                    + (leads ? theirs : mine).getFirst().describe()
                    + "; pick ports of one kind and one InfiniBand subnet with " + RdmaParams.IF_INCLUDE.name());
        }
        PathPlanner planner = new PathPlanner(mine, theirs, possible, leads);
        swapHistory(planner, possible, leads);
        for (List<Pair> pairs = planner.next(); !pairs.isEmpty(); pairs = planner.next()) {
            RdmaLink link = attempt(planner, pairs, possible.size() > 1);
            if (link != null) {
                link.showToPolls();
                var _ = negotiation.exchange(new byte[0]);
                return link;
            }
        }
        throw TransportUnavailableException.broken(
                setbacks.getFirst() + (possible.size() > 1 ? "; and no other pair of ports works" : ""));
    }

    private List<PortOffer> offers() {
        boolean wide = earlier != null ? earlier.lanes().size() > 1 : cards.admitWideLink();
        List<LocalPort.Grade> grades =
                offered.stream().map(card -> card.port().grade()).distinct().toList();
        List<PortOffer> offers = new ArrayList<>();
        for (Card card : offered) {
            LocalPort port = card.port();
            offers.add(new PortOffer(
                    port.name().toString(),
                    port.state().ethernet(),
                    port.state().lid(),
                    port.gid(),
                    port.prefixBits(),
                    port.pkey(),
                    port.site().megabits(),
                    grades.indexOf(port.grade()),
                    wide
                            && params.get(RdmaParams.MAX_RAILS) > 1
                            && port.isEmulated() == offered.getFirst().port().isEmulated()
                            && cards.isWorthStripingOver(card),
                    wide ? queuePairsFor(port) : 1));
        }
        return offers;
    }

    /** A bond sends each queue pair out of one of its ports. */
    private int queuePairsFor(LocalPort port) {
        int wanted = params.get(RdmaParams.QUEUE_PAIRS);
        int fewest = port.name().device().contains("bond") ? 2 : 1;
        return wanted > 0
                ? wanted
                : Math.clamp(Math.ceilDiv(port.site().megabits(), MEGABITS_PER_QUEUE_PAIR), fewest, MOST_QUEUE_PAIRS);
    }

    /** {@return the pairs, in the same order at both ends} */
    private List<Pair> possiblePairs(List<PortOffer> mine, List<PortOffer> theirs, boolean leads) {
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < mine.size() * theirs.size(); i++) {
            Pair pair =
                    leads ? new Pair(i / theirs.size(), i % theirs.size()) : new Pair(i % mine.size(), i / mine.size());
            if ((earlier == null || pair.here() == pair.there())
                    && mine.get(pair.here()).mayReach(theirs.get(pair.there()))) {
                pairs.add(pair);
            }
        }
        return pairs;
    }

    /** Each end sends a byte for each pair, and then why the first that it rules out is ruled out. */
    private void swapHistory(PathPlanner planner, List<Pair> pairs, boolean leads) throws IOException {
        byte[] known = new byte[pairs.size()];
        String why = "";
        for (int i = pairs.size() - 1; i >= 0; i--) {
            Card card = offered.get(pairs.get(i).here());
            PortOffer far = planner.there(pairs.get(i));
            String failure = cards.history().failureOf(card, far);
            if (failure != null || card.broken) {
                known[i] = failure != null ? FAILED : BROKEN_CARD;
                why = failure != null ? failure : card.port().name() + " has failed; see the kernel's log";
            } else {
                known[i] = card.down || cards.history().isDoubtful(card, far) ? DOUBTFUL : UNKNOWN;
            }
        }
        why = why.substring(0, Math.min(why.length(), MOST_REASON_CHARS));
        byte[] words = why.getBytes(StandardCharsets.UTF_8);
        byte[] theirs = negotiation.exchange(ByteBuffer.allocate(known.length + words.length)
                .put(known)
                .put(words)
                .array());
        if (theirs.length < known.length) {
            throw new ProtocolException("rank " + peer + " counts other RDMA paths");
        }
        for (int i = 0; i < known.length; i++) {
            switch ((byte) Math.max(known[i], theirs[i])) {
                case FAILED -> planner.noteFailure(pairs.get(i));
                case BROKEN_CARD -> planner.drop(pairs.get(i));
                case DOUBTFUL -> planner.noteDoubt(pairs.get(i));
                default -> {}
            }
        }
        String theirWhy = new String(theirs, known.length, theirs.length - known.length, StandardCharsets.UTF_8);
        setbacks.addAll(leads ? List.of(why, theirWhy) : List.of(theirWhy, why));
        setbacks.remove("");
    }

    /** {@return null if the first pair cannot carry frames} */
    private @Nullable RdmaLink attempt(PathPlanner planner, List<Pair> pairs, boolean hasOtherPath) throws IOException {
        List<List<LaneSetup>> paths = new ArrayList<>();
        for (Pair pair : pairs) {
            List<LaneSetup> path = new ArrayList<>();
            int count = Math.min(
                    planner.here(pair).queuePairs(), planner.there(pair).queuePairs());
            while (path.size() < count) {
                boolean carriesFrames = paths.isEmpty() && path.isEmpty();
                path.add(new LaneSetup(peer, negotiation, cards, offered.get(pair.here()), carriesFrames));
            }
            paths.add(path);
        }
        List<LaneSetup> all = paths.stream().flatMap(List::stream).toList();
        try {
            LaneSetup.proveTogether(all);
            for (int i = 0; i < pairs.size(); i++) {
                learn(planner, pairs.get(i), paths.get(i).getFirst());
            }
            return all.getFirst().objection() == null ? assemble(planner, pairs, paths, hasOtherPath) : null;
        } finally {
            all.forEach(LaneSetup::discardUnlessKept);
        }
    }

    private void learn(PathPlanner planner, Pair pair, LaneSetup lane) {
        Card card = offered.get(pair.here());
        LaneSetup.Objection objection = lane.objection();
        if (objection == null) {
            cards.history().noteSuccess(card, planner.there(pair));
            return;
        }
        setbacks.add(objection.reason());
        if (objection.noPath()) {
            cards.history().noteFailure(card, planner.there(pair), objection.reason());
            planner.noteFailure(pair);
        } else {
            planner.drop(pair);
        }
    }

    private RdmaLink assemble(
            PathPlanner planner, List<Pair> pairs, List<List<LaneSetup>> paths, boolean hasOtherPath) {
        List<Card> rails = new ArrayList<>(earlier == null ? List.of() : earlier.rails());
        List<Lane.Proved> lanes = new ArrayList<>();
        List<String> routes = new ArrayList<>();
        LinkTerms terms = paths.getFirst().getFirst().terms();
        for (int i = 0; i < pairs.size(); i++) {
            Pair pair = pairs.get(i);
            Card card = offered.get(pair.here());
            if (paths.get(i).getFirst().objection() != null) {
                continue;
            }
            if (earlier == null) {
                rails.add(card);
            }
            List<LaneSetup> proved = paths.get(i).stream()
                    .filter(lane -> lane.objection() == null)
                    .toList();
            for (LaneSetup lane : proved) {
                lanes.add(lane.keep(rails.indexOf(card), Math.ceilDiv(planner.megabits(pair), proved.size())));
                terms = terms.narrowedTo(lane.terms());
            }
            routes.add(card.port().name() + " (" + card.port().site().describe() + ") to "
                    + planner.there(pair).name() + (proved.size() > 1 ? " by " + proved.size() + " queue pairs" : ""));
        }
        // A link that is renewed has a cause of its own to tell.
        String route = String.join(" and ", routes)
                + (setbacks.isEmpty() || earlier != null ? "" : "; " + setbacks.getFirst());
        return new RdmaLink(peer, cards, new RdmaLink.Found(lanes, rails, terms, hasOtherPath, route));
    }
}
