package dev.verba.launcher.job;

import dev.verba.launcher.pmi.PmiServer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Decides which ends of ranks a fault-tolerant world outlives, and tells the survivors at once. When two living ranks have
 * lost the link between them, it makes one of them stop. Safe for any thread.
 */
final class Survival {
    /** A rank sees a peer's socket close before the launcher sees its exit, and other ranks' complaints take time too. */
    private static final long HEARING_MILLIS = 2000;

    /** A condemned rank that has not exited by then is on a host that cannot be reached. */
    private static final long STOPPING_MILLIS = 2000;

    private record BrokenLink(int accuser, int accused) {}

    private boolean awaited;
    private final BitSet connected = new BitSet();
    private final Supplier<PmiServer> server;
    private final Consumer<Event> events;
    private final BitSet finished = new BitSet();
    private final BitSet dead = new BitSet();
    private final BitSet condemned = new BitSet();
    private final List<BrokenLink> broken = new ArrayList<>();
    private boolean tolerant;
    private boolean aborted;
    private boolean outlivesChildren;

    Survival(boolean spawned, Supplier<PmiServer> server, Consumer<Event> events) {
        this.awaited = spawned;
        this.server = server;
        this.events = events;
    }

    /** A rank has come through Init, and wants the world to outlive its ranks. */
    synchronized void tolerate() {
        tolerant = true;
    }

    synchronized void outliveChildren() {
        outlivesChildren = true;
    }

    synchronized boolean outlivesChildren() {
        return outlivesChildren;
    }

    /** A rank of another world has died. If it was one of this world's parents, they have given up waiting. */
    synchronized void noteDeathElsewhere() {
        awaited = false;
    }

    synchronized void connected(int rank) {
        connected.set(rank);
    }

    /** {@return whether the rank's parents may still be waiting for it, where they would not hear of its end} */
    synchronized boolean isAwaited(int rank) {
        return awaited && !connected.get(rank);
    }

    synchronized void aborted() {
        aborted = true;
    }

    synchronized void finished(int rank) {
        finished.set(rank);
    }

    /** {@return whether the exit is a death that the world outlives} After Finalize, only a signal makes it one. */
    synchronized boolean outlivesExit(int rank, int status) {
        return (!finished.get(rank) || Referee.isSignal(status))
                && outlives(rank, status, condemned.get(rank) ? cutOff() : Referee.describe(status));
    }

    /** {@return whether the world outlives the rank, whose host has been lost} */
    synchronized boolean outlivesLoss(int rank) {
        return outlives(rank, 1, "was lost with its host");
    }

    private static String cutOff() {
        return "was shut out, since its links to other ranks had failed";
    }

    private boolean outlives(int rank, int status, String cause) {
        if (tolerant && !aborted && !isAwaited(rank) && !dead.get(rank)) {
            dead.set(rank);
            server.get().died(rank);
            events.accept(new Event.Died(rank, status, cause));
        }
        return dead.get(rank);
    }

    synchronized void linkBroke(int accuser, int accused) {
        broken.add(new BrokenLink(accuser, accused));
        if (broken.size() == 1) {
            after(HEARING_MILLIS, this::judge);
        }
    }

    /** Condemns the ranks with the most broken links until none is left. Between equals, the accused goes. */
    private synchronized void judge() {
        while (true) {
            broken.removeIf(link -> isGone(link.accuser) || isGone(link.accused));
            if (broken.isEmpty()) {
                return;
            }
            Map<Integer, Integer> blame = new HashMap<>();
            for (BrokenLink link : broken) {
                blame.merge(link.accuser, 2, Integer::sum);
                blame.merge(link.accused, 3, Integer::sum);
            }
            condemn(blame.entrySet().stream()
                    .max(Map.Entry.<Integer, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                    .orElseThrow()
                    .getKey());
        }
    }

    private boolean isGone(int rank) {
        return dead.get(rank) || finished.get(rank) || condemned.get(rank);
    }

    private void condemn(int rank) {
        condemned.set(rank);
        server.get().condemn(rank);
        after(STOPPING_MILLIS, () -> outlivesExit(rank, 1));
    }

    private static void after(long millis, Runnable step) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS).execute(step);
    }
}
