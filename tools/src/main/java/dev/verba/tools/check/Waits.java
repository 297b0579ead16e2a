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
    final class ActiveCall implements AutoCloseable {
        private final @Nullable Call call;
        private final @Nullable ActiveCall outer;
        private @Nullable CallLocation site;
        private List<PendingCall> awaited = List.of();
        private boolean anyWillDo;

        private ActiveCall(@Nullable Call call, @Nullable ActiveCall outer) {
            this.call = call;
            this.outer = outer;
        }

        void awaits(CallLocation where, List<PendingCall> operations, boolean any) {
            synchronized (lock) {
                lock.changed();
                site = where;
                awaited = operations;
                anyWillDo = any;
            }
        }

        /** {@return null if the call may return with no more help} */
        private BlockedRank.@Nullable Wait describe(Thread thread, MessageSnapshot snapshot) {
            if (site == null) {
                return null;
            }
            List<Need> needs = new ArrayList<>();
            for (PendingCall operation : awaited) {
                if (!needs.addAll(operation.needs(snapshot, site)) && anyWillDo) {
                    return null;
                }
            }
            return needs.isEmpty() ? null : new BlockedRank.Wait(site.withCallers(thread), anyWillDo, needs);
        }

        @Override
        public void close() {
            synchronized (lock) {
                lock.changed();
                activeCalls.compute(Thread.currentThread(), (_, _) -> outer);
            }
        }
    }

    private final StateLock lock;
    private final Thread firstThread = Thread.currentThread();
    private final Map<Thread, ActiveCall> activeCalls = new HashMap<>();
    private volatile boolean hasSeenOtherThreads;

    Waits(StateLock lock) {
        this.lock = lock;
    }

    /** The call is null for the tool's own last steps. */
    ActiveCall enter(@Nullable Call call) {
        Thread thread = Thread.currentThread();
        synchronized (lock) {
            lock.changed();
            if (!thread.equals(firstThread)) {
                hasSeenOtherThreads = true;
            }
            ActiveCall activeCall = new ActiveCall(call, activeCalls.get(thread));
            activeCalls.put(thread, activeCall);
            return activeCall;
        }
    }

    String siteOfThisThread() {
        ActiveCall activeCall;
        synchronized (lock) {
            activeCall = activeCalls.get(Thread.currentThread());
        }
        return activeCall == null || activeCall.call == null
                ? "its completion"
                : CallLocation.of(activeCall.call).toString();
    }

    boolean hasSeenOtherThreads() {
        return hasSeenOtherThreads;
    }

    Set<Thread> threadsInCalls() {
        synchronized (lock) {
            return Set.copyOf(activeCalls.keySet());
        }
    }

    /**
     * {@return none unless every call under way, and every future, waits for other ranks} The state lock is held.
     *
     * @param futures the origins of requests whose futures' callbacks may make calls
     */
    List<BlockedRank.Wait> describe(MessageSnapshot snapshot, Set<Call> futures) {
        List<BlockedRank.Wait> waits = new ArrayList<>();
        for (Map.Entry<Thread, ActiveCall> entry : activeCalls.entrySet()) {
            BlockedRank.Wait wait = entry.getValue().describe(entry.getKey(), snapshot);
            if (wait == null) {
                return List.of();
            }
            waits.add(wait);
        }
        for (Call origin : futures) {
            List<Need> needs = origin.attachment() instanceof PendingCall pending
                    ? pending.needs(snapshot, pending.site)
                    : List.of();
            if (needs.isEmpty()) {
                return List.of();
            }
            waits.add(new BlockedRank.Wait("the future of " + CallLocation.of(origin), false, needs));
        }
        return waits;
    }
}
