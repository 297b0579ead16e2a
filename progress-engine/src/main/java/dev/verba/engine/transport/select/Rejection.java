package dev.verba.engine.transport.select;

import java.util.List;
import java.util.stream.Collectors;

/** Why a transport does not carry the link to a peer: at least one end found it unfit. */
record Rejection(String transport, int peer, Verdict here, Verdict there) {
    /** Stands for a peer in another job, whose index would tell the user nothing. */
    static final int FOREIGN = Integer.MAX_VALUE;

    static String nameOf(int peer) {
        return peer == FOREIGN ? "a rank of another job" : "rank " + peer;
    }

    Rejection(String transport, int peer, Verdict here) {
        this(transport, peer, here, Verdict.FIT);
    }

    String reason() {
        if (there.isFit() || there.reason().equals(here.reason())) {
            return here.reason();
        }
        return (here.isFit() ? "" : here.reason() + "; ") + "on " + nameOf(peer) + ", " + there.reason();
    }

    /** {@return an indented line for each} */
    static String list(List<Rejection> rejections) {
        return rejections.stream()
                .map(each -> "\n  " + each.transport() + ": " + each.reason())
                .collect(Collectors.joining());
    }

    /** {@return what the user can do when these are all the transports there are} */
    static String remedy(List<Rejection> rejections) {
        boolean excluded = rejections.stream()
                .anyMatch(each ->
                        each.here.kind() == Verdict.Kind.EXCLUDED || each.there.kind() == Verdict.Kind.EXCLUDED);
        return (excluded
                        ? "Allow another transport with --mca btl, or leave btl unset."
                        : "Remove one of these causes.")
                + " verba-info shows what is usable on a host.";
    }
}
