package dev.verba.engine.transport.select;

import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Negotiation;
import dev.verba.engine.transport.SocketTransport;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.engine.transport.connect.Connector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Agrees with a peer, on a helper thread, which transport carries their link. For each transport in turn both ends say
 * whether they allow it, then whether they could open it, and then try it.
 */
final class LinkChooser implements Connector.Handler {
    /** What became of the link to a peer. */
    sealed interface Outcome {
        record Made(int peer, Link link, String name, SocketTransport transport) implements Outcome {}

        record Failed(int peer, LinkFailure failure) implements Outcome {}
    }

    private final TransportContext context;
    private final Transports transports;
    private final Btl btl;
    private final HostLinks hostLinks;
    private final ChoiceLog log;
    private final List<Candidate> candidates = new ArrayList<>();
    private final Queue<Outcome> outcomes = new ConcurrentLinkedQueue<>();

    LinkChooser(TransportContext context, Transports transports, Btl btl, HostLinks hostLinks, ChoiceLog log) {
        this.context = context;
        this.transports = transports;
        this.btl = btl;
        this.hostLinks = hostLinks;
        this.log = log;
        candidates.add(new Candidate(Btl.SHM));
        for (String name : Btl.OVER_SOCKET) {
            candidates.add(new Candidate(name));
        }
    }

    /** Takes no lock. Each peer has one outcome. */
    @Nullable
    Outcome nextOutcome() {
        return outcomes.poll();
    }

    @Override
    public void connected(int peer, Negotiation negotiation) throws IOException {
        // Within a job, shared memory has had its turn at start-up.
        boolean foreign = peer >= context.bootstrap().size();
        int shown = foreign ? Rejection.FOREIGN : peer;
        List<Rejection> passedOver = new ArrayList<>(foreign ? List.of() : List.of(hostLinks.rejection(peer)));
        for (Candidate candidate : candidates.subList(foreign ? 0 : 1, candidates.size())) {
            Rejection rejection = compare(candidate, shown, Verdict.of(btl, candidate.name), negotiation);
            if (rejection == null) {
                rejection = compare(candidate, shown, candidate.open(), negotiation);
            }
            if (rejection == null) {
                try {
                    SocketTransport transport = candidate.transport();
                    Link link = transport.negotiate(peer, negotiation);
                    log.chose(shown, candidate.name, passedOver);
                    outcomes.add(new Outcome.Made(peer, link, candidate.name, transport));
                    return;
                } catch (TransportUnavailableException e) {
                    rejection = compare(candidate, shown, Verdict.of(e), negotiation);
                }
            }
            passedOver.add(Objects.requireNonNull(rejection));
        }
        String reason = "no transport works:" + Rejection.list(passedOver) + "\n" + Rejection.remedy(passedOver);
        failed(peer, new LinkFailure(false, reason));
    }

    /** {@return null if both ends find the candidate fit so far} */
    private static @Nullable Rejection compare(Candidate candidate, int peer, Verdict here, Negotiation negotiation)
            throws IOException {
        Verdict there = Verdict.decode(negotiation.exchange(here.encode()));
        return here.isFit() && there.isFit() ? null : new Rejection(candidate.name, peer, here, there);
    }

    @Override
    public void failed(int peer, LinkFailure failure) {
        outcomes.add(new Outcome.Failed(peer, failure));
    }

    /** Call when the helper threads have ended. */
    void close() {
        candidates.forEach(Candidate::close);
    }

    /** A transport that is opened when a link first needs it, and only once, whatever comes of that. */
    private final class Candidate {
        final String name;
        private @Nullable Verdict verdict;
        private @Nullable SocketTransport transport;

        Candidate(String name) {
            this.name = name;
        }

        synchronized Verdict open() {
            if (verdict == null) {
                try {
                    TransportProvider provider = transports.provider(name);
                    transport = name.equals(Btl.SHM)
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
