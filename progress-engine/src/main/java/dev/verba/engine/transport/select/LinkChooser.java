package dev.verba.engine.transport.select;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.LinkMaker;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.Resumable;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.engine.transport.failover.Move;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Agrees with a peer, on a helper thread, which transport carries their link. The ends swap their lists of transports. For
 * each in turn, best first, both say whether they allow it, then whether they could open it, and then try it.
 */
final class LinkChooser implements LinkMaker {
    /** What became of the link to a peer. */
    sealed interface Outcome {
        record Made(int peer, Link link, TransportProvider provider, SocketTransport transport) implements Outcome {}

        /** The link has failed at one end or both, and a helper thread needs the engine to stop it. */
        record Moving(Move move) implements Outcome {}

        record Failed(int peer, LinkFailure failure) implements Outcome {}
    }

    private static final Verdict NO_PROVIDER = new Verdict(Verdict.Kind.ABSENT, "it is not on the class path");
    private static final Verdict FLAPPING = new Verdict(Verdict.Kind.BROKEN, "its links keep failing");
    private static final int PRIORITY_DIGITS = 8;

    private final TransportContext context;
    private final Btl btl;
    private final HostLinks hostLinks;
    private final ChoiceLog log;
    private final Map<String, Candidate> candidates = new LinkedHashMap<>();
    private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();

    LinkChooser(TransportContext context, Transports transports, Btl btl, HostLinks hostLinks, ChoiceLog log) {
        this.context = context;
        this.btl = btl;
        this.hostLinks = hostLinks;
        this.log = log;
        for (TransportProvider provider : transports.bestFirst()) {
            candidates.put(provider.name(), new Candidate(provider));
        }
    }

    /** Takes no lock. */
    @Nullable
    Outcome nextOutcome() {
        return outcomes.poll();
    }

    @Override
    public void connected(int peer, Negotiation negotiation) throws IOException {
        choose(peer, negotiation, null);
    }

    @Override
    public void reconnected(int peer, int round, Negotiation negotiation) throws IOException {
        Move move = new Move(peer, round);
        outcomes.add(new Outcome.Moving(move));
        move.agree(negotiation);
        Link renewed = move.tryRenewing(negotiation);
        if (renewed == null) {
            choose(peer, negotiation, move);
        } else {
            Candidate same = Objects.requireNonNull(candidates.get(move.oldTransport()));
            log.moved(move, renewed);
            outcomes.add(new Outcome.Made(peer, renewed, same.provider, same.transport()));
        }
    }

    /** {@return whether another link could be made if this one failed} */
    boolean couldReplace(Link link) {
        Resumable resumable = link.resumable();
        if (resumable == null) {
            return false;
        }
        return resumable.hasOtherPath()
                || candidates.values().stream()
                        .map(candidate -> candidate.provider)
                        .anyMatch(other -> !other.isHostLocal()
                                && !other.name().equals(link.transportName())
                                && btl.allows(other.name()));
    }

    private void choose(int peer, Negotiation negotiation, @Nullable Move move) throws IOException {
        // Within a job, the host-local transport has had its turn at start-up.
        boolean foreign = peer >= context.bootstrap().size();
        int shown = foreign ? Rejection.FOREIGN : peer;
        List<Rejection> passedOver = new ArrayList<>(foreign ? List.of() : hostLinks.rejection(peer));
        for (String name : agreeOnOrder(negotiation, foreign)) {
            Candidate candidate = candidates.get(name);
            boolean shunned = move != null && move.isFlapping() && name.equals(move.oldTransport());
            Verdict verdict = shunned ? FLAPPING : Verdict.of(btl, name);
            Rejection rejection = compare(name, shown, candidate == null ? NO_PROVIDER : verdict, negotiation);
            if (candidate != null && rejection == null) {
                rejection = compare(name, shown, candidate.open(), negotiation);
            }
            if (candidate != null && rejection == null) {
                try {
                    SocketTransport transport = candidate.transport();
                    Link link = transport.negotiate(peer, negotiation);
                    if (move == null) {
                        log.chose(shown, name, link.route(), passedOver);
                    } else {
                        log.moved(move, link);
                    }
                    outcomes.add(new Outcome.Made(peer, link, candidate.provider, transport));
                    return;
                } catch (TransportUnavailableException e) {
                    rejection = compare(name, shown, Verdict.of(e), negotiation);
                }
            }
            passedOver.add(Objects.requireNonNull(rejection));
        }
        String reason = "no transport works:" + Rejection.list(passedOver) + "\n" + Rejection.remedy(passedOver);
        failed(peer, new LinkFailure(false, reason));
    }

    /** {@return the transports that either end has, in the same order at both} Their class paths may differ. */
    private Set<String> agreeOnOrder(Negotiation negotiation, boolean withHostLocal) throws IOException {
        StringBuilder own = new StringBuilder();
        for (Candidate candidate : candidates.values()) {
            TransportProvider provider = candidate.provider;
            if (withHostLocal || !provider.isHostLocal()) {
                // As text, the highest priority sorts first.
                own.append(HexFormat.of().toHexDigits(Integer.MAX_VALUE - provider.priority()));
                own.append(provider.name()).append('\n');
            }
        }
        String theirs = new String(negotiation.exchange(own.toString().getBytes(UTF_8)), UTF_8);
        Set<String> names = new LinkedHashSet<>();
        for (String line : new TreeSet<>(List.of((own + theirs).split("\n", -1)))) {
            if (!line.isEmpty()) {
                names.add(line.substring(PRIORITY_DIGITS));
            }
        }
        return names;
    }

    /** {@return null if both ends find the candidate fit so far} */
    private static @Nullable Rejection compare(String name, int peer, Verdict here, Negotiation negotiation)
            throws IOException {
        Verdict there = Verdict.decode(negotiation.exchange(here.encode()));
        return here.isFit() && there.isFit() ? null : new Rejection(name, peer, here, there);
    }

    @Override
    public void failed(int peer, LinkFailure failure) {
        outcomes.add(new Outcome.Failed(peer, failure));
    }

    /** Call when the helper threads have ended. */
    void close() {
        candidates.values().forEach(Candidate::close);
    }

    /** A transport that is opened when a link first needs it, and only once, whatever comes of that. */
    private final class Candidate {
        final TransportProvider provider;
        private @Nullable Verdict verdict;
        private @Nullable SocketTransport transport;

        Candidate(TransportProvider provider) {
            this.provider = provider;
        }

        synchronized Verdict open() {
            if (verdict == null) {
                try {
                    transport = provider.isHostLocal()
                            ? provider.openToOtherJobs(context)
                            : (SocketTransport) provider.open(context);
                    verdict = Verdict.FIT;
                } catch (TransportUnavailableException e) {
                    verdict = Verdict.of(e);
                }
            }
            return verdict;
        }

        synchronized SocketTransport transport() {
            return Objects.requireNonNull(transport);
        }

        synchronized void close() {
            if (transport != null) {
                transport.close();
                transport = null;
            }
        }
    }
}
