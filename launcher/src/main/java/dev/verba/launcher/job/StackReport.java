package dev.verba.launcher.job;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Gathers where the ranks of a world are, when its time is up. Safe for any thread. */
final class StackReport {
    private final Placement placement;
    private final String world;
    private final Map<Integer, Runnable> askers = new HashMap<>();
    private final Map<Integer, String> stacks = new HashMap<>();
    private final BitSet awaited = new BitSet();
    private final BitSet exited = new BitSet();

    /** {@code world} goes before the word "rank". */
    StackReport(Placement placement, String world) {
        this.placement = placement;
        this.world = world;
    }

    synchronized void watching(int rank, Runnable askForStacks) {
        askers.put(rank, askForStacks);
    }

    synchronized void exited(int rank) {
        exited.set(rank);
        askers.remove(rank);
        awaited.clear(rank);
        notifyAll();
    }

    synchronized void received(int rank, String text) {
        stacks.put(rank, text);
        awaited.clear(rank);
        notifyAll();
    }

    /** Asks outside the lock, which the server's thread takes while it holds a connection's. */
    void ask() {
        Map<Integer, Runnable> asked;
        synchronized (this) {
            asked = Map.copyOf(askers);
            asked.keySet().forEach(awaited::set);
        }
        asked.values().forEach(Runnable::run);
    }

    /** {@return lines on every rank, once all have answered or the time has come} */
    synchronized String await(long deadlineNanos) throws InterruptedException {
        while (!awaited.isEmpty() && deadlineNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        }
        StringBuilder report = new StringBuilder();
        for (int rank = 0; rank < placement.size(); rank++) {
            report.append("[verba] " + world + "rank " + rank + " on "
                    + placement.site(rank).name() + state(rank));
        }
        return report.toString();
    }

    private String state(int rank) {
        if (stacks.containsKey(rank)) {
            return " is here:\n" + stacks.get(rank);
        } else if (exited.get(rank)) {
            return " has exited.\n";
        }
        return awaited.get(rank)
                ? " did not send its stacks: its JVM is stopped, or in a long loop or collection.\n"
                : " has no stacks to show: it runs no Java program yet.\n";
    }
}
