package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.Gid;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which paths have failed their proof, so that only the first link waits to find out. Safe for any thread. */
final class PathHistory {
    /** After this a path gets another chance, since cables are mended. */
    private static final Duration MEMORY = Duration.ofMinutes(10);

    /** From one of our cards to one port of one host. */
    private record ToPort(int card, Gid gid, int lid) {}

    /** From one of our cards to the port of that name on any host. Hosts are mostly cabled alike. */
    private record ToName(int card, String name) {}

    private record Failed(long nanos, String reason) {}

    private final Map<ToPort, Failed> failed = new HashMap<>();
    private final Map<ToName, Integer> hostsMissed = new HashMap<>();
    private final Set<ToName> passed = new HashSet<>();

    synchronized void noteFailure(Card card, PortOffer far, String reason) {
        if (failed.put(new ToPort(card.index(), far.gid(), far.lid()), new Failed(System.nanoTime(), reason)) == null) {
            hostsMissed.merge(new ToName(card.index(), far.name()), 1, Integer::sum);
        }
    }

    synchronized void noteSuccess(Card card, PortOffer far) {
        passed.add(new ToName(card.index(), far.name()));
    }

    /** {@return why the path is not worth trying, if it is not} */
    synchronized @Nullable String failureOf(Card card, PortOffer far) {
        Failed known = failed.get(new ToPort(card.index(), far.gid(), far.lid()));
        return known != null && System.nanoTime() - known.nanos() < MEMORY.toNanos() ? known.reason() : null;
    }

    /** {@return whether the like of this path has failed for several hosts and worked for none} */
    synchronized boolean isDoubtful(Card card, PortOffer far) {
        ToName path = new ToName(card.index(), far.name());
        return hostsMissed.getOrDefault(path, 0) > 1 && !passed.contains(path);
    }
}
