package dev.verba.engine.transport.select;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Param;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.TransportProvider;
import dev.verba.engine.transport.failover.Move;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells the user of fallbacks, once for each cause, and on request of every choice. Safe for any thread. */
final class ChoiceLog {
    static final Param<Integer> VERBOSE = Param.integer(
            "btl_base_verbose",
            0,
            0,
            Integer.MAX_VALUE,
            "From 1, each end of each link prints the transport chosen, and why every better one was passed over.");

    /** Ranks and addresses, which make one cause read differently for each peer. */
    private static final String NUMBERS = "[\\p{XDigit}:.]*[0-9][\\p{XDigit}:.]*";

    private final Transports transports;
    private final int rank;
    private final boolean verbose;
    private final Diagnostics diagnostics;
    private final Set<String> toldCauses = ConcurrentHashMap.newKeySet();

    ChoiceLog(TransportContext context, Transports transports) {
        this.transports = transports;
        this.rank = context.bootstrap().rank();
        this.verbose = context.params().get(VERBOSE) > 0;
        this.diagnostics = context.diagnostics();
    }

    void chose(int peer, String transport, String route, List<Rejection> passedOver) {
        for (Rejection rejection : passedOver) {
            if (isOursToTell(rejection)) {
                diagnostics.notice("using " + transport + " instead of " + rejection.transport() + " to reach "
                        + Rejection.nameOf(peer) + ": " + rejection.reason());
            }
        }
        if (verbose) {
            StringBuilder line = new StringBuilder("link to " + Rejection.nameOf(peer) + " uses " + transport);
            line.append(peer == rank ? ", as it is this rank" : ", the best that works");
            line.append(route.isEmpty() ? "" : ", from " + route);
            for (Rejection rejection : passedOver) {
                line.append("; not " + rejection.transport() + ": " + rejection.reason());
            }
            diagnostics.notice(line.toString());
        }
    }

    void moved(Move move, Link to) {
        String cause = move.causeToTell(rank < move.peer());
        String name = to.transportName();
        if (cause != null && (toldCauses.add(name + cause.replaceAll(NUMBERS, "")) || verbose)) {
            diagnostics.notice(
                    "using " + name + (name.equals(move.oldTransport()) ? "" : " instead of " + move.oldTransport())
                            + " to reach rank " + move.peer() + " from now on"
                            + (to.route().isEmpty() ? "" : ", from " + to.route())
                            + ", since " + cause);
        }
    }

    /** The end with the worse news tells it, or else the lower rank. Only broken or one-sided support is news. */
    private boolean isOursToTell(Rejection rejection) {
        Verdict here = rejection.here();
        TransportProvider provider = transports.named(rejection.transport());
        boolean news = here.kind() == Verdict.Kind.BROKEN
                || (here.kind() == Verdict.Kind.ABSENT
                        && rejection.there().isFit()
                        && provider != null
                        && !provider.isHostLocal());
        if (!news || rejection.there().kind() == Verdict.Kind.EXCLUDED) {
            return false;
        }
        String cause = cause(rejection.transport(), here);
        if (rejection.there().kind() == Verdict.Kind.BROKEN && rejection.peer() < rank) {
            if (cause.equals(cause(rejection.transport(), rejection.there()))) {
                toldCauses.add(cause);
            }
            return false;
        }
        return toldCauses.add(cause);
    }

    private static String cause(String transport, Verdict verdict) {
        return transport + verdict.reason().replaceAll(NUMBERS, "");
    }
}
