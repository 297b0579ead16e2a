package dev.verba.tools.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import mpi.tool.Call;
import org.jspecify.annotations.Nullable;

/** The calls that one rank's threads are in, and what each waits for. */
final class Waits {
    /** One thread's call. Until {@link #awaits} it counts as busy, and so as able to return. */
    final class Visit implements AutoCloseable {
        private final @Nullable Call call;
        private final @Nullable Visit outer;
        private @Nullable Site site;
        private List<Pending> awaited = List.of();
        private boolean anyWillDo;

        private Visit(@Nullable Call call, @Nullable Visit outer) {
            this.call = call;
            this.outer = outer;
        }

        void awaits(Site where, List<Pending> operations, boolean any) {
            synchronized (ledger) {
                ledger.changed();
                site = where;
                awaited = operations;
                anyWillDo = any;
            }
        }

        /** {@return null if the call may return with no more help} */
        private Standstill.@Nullable Wait describe(Thread thread, TrafficState traffic) {
            if (site == null) {
                return null;
            }
            List<Need> needs = new ArrayList<>();
            for (Pending operation : awaited) {
                if (!needs.addAll(operation.needs(traffic, site)) && anyWillDo) {
                    return null;
                }
            }
            return needs.isEmpty() ? null : new Standstill.Wait(site.withCallers(thread), anyWillDo, needs);
        }

        @Override
        public void close() {
            synchronized (ledger) {
                ledger.changed();
                visits.compute(Thread.currentThread(), (_, _) -> outer);
            }
        }
    }

    private final Ledger ledger;
    private final Thread firstThread = Thread.currentThread();
    private final Map<Thread, Visit> visits = new HashMap<>();
    private volatile boolean hasSeenOtherThreads;

    Waits(Ledger ledger) {
        this.ledger = ledger;
    }

    /** The call is null for the tool's own last steps. */
    Visit enter(@Nullable Call call) {
        Thread thread = Thread.currentThread();
        synchronized (ledger) {
            ledger.changed();
            if (!thread.equals(firstThread)) {
                hasSeenOtherThreads = true;
            }
            Visit visit = new Visit(call, visits.get(thread));
            visits.put(thread, visit);
            return visit;
        }
    }

    String siteOfThisThread() {
        Visit visit;
        synchronized (ledger) {
            visit = visits.get(Thread.currentThread());
        }
        return visit == null || visit.call == null
                ? "its completion"
                : Site.of(visit.call).toString();
    }

    boolean hasSeenOtherThreads() {
        return hasSeenOtherThreads;
    }

    Set<Thread> threadsInCalls() {
        synchronized (ledger) {
            return Set.copyOf(visits.keySet());
        }
    }

    /**
     * {@return none unless every call under way, and every future, waits for other ranks} The ledger's monitor is held.
     *
     * @param futures the origins of requests whose futures' callbacks may make calls
     */
    List<Standstill.Wait> describe(TrafficState traffic, Set<Call> futures) {
        List<Standstill.Wait> waits = new ArrayList<>();
        for (Map.Entry<Thread, Visit> entry : visits.entrySet()) {
            Standstill.Wait wait = entry.getValue().describe(entry.getKey(), traffic);
            if (wait == null) {
                return List.of();
            }
            waits.add(wait);
        }
        for (Call origin : futures) {
            List<Need> needs =
                    origin.attachment() instanceof Pending pending ? pending.needs(traffic, pending.site) : List.of();
            if (needs.isEmpty()) {
                return List.of();
            }
            waits.add(new Standstill.Wait("the future of " + Site.of(origin), false, needs));
        }
        return waits;
    }
}
