package dev.verba.transport.rdma.strict;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.LongSupplier;

/**
 * Modelled time, in nanoseconds. Requests queue at both ports, and then cross the fabric. A host that has {@link #enter entered}
 * pays for each post and poll, and for the work that it reports; its thread waits until every other such host has caught up, so
 * the figures do not depend on the real machine. Other hosts take no time.
 */
public final class Clock {
    public static final long LATENCY_NANOS = 1000;

    /** A port takes 10 million requests a second. */
    public static final long REQUEST_NANOS = 100;

    public static final long CALL_NANOS = 100;

    private record Event(long nanos, long order, Runnable action) {}

    private static final class Party {
        final LongSupplier workNanos;
        long chargedNanos;
        boolean running = true;

        Party(LongSupplier workNanos) {
            this.workNanos = workNanos;
            chargedNanos = workNanos.getAsLong();
        }
    }

    private final Fabric fabric;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::nanos).thenComparingLong(Event::order));
    private final Map<Host, Party> parties = new HashMap<>();
    private int awaited;
    private long scheduled;
    private long now;

    /** It starts when so many hosts have entered, and stops when all have left. */
    public Clock(Fabric fabric, int hosts) {
        this.fabric = fabric;
        awaited = hosts;
    }

    /** {@return what a code of {@code min_rnr_timer} stands for} */
    static long retryNanos(int code) {
        return code == 0 ? 655_360_000 : code == 1 ? 10_000 : (code % 2 == 0 ? 10_000L : 15_000L) << (code / 2);
    }

    /** The supplier says how long the host's processor has worked in all, beside its verbs calls. */
    public void enter(Host host, LongSupplier workNanos) {
        synchronized (fabric) {
            parties.put(host, new Party(workNanos));
            if (--awaited == 0) {
                fabric.clock = this;
            }
            charge(host);
        }
    }

    /** {@return the time at which it leaves} */
    public long leave(Host host) {
        synchronized (fabric) {
            charge(host);
            long left = now;
            parties.remove(host);
            while (parties.isEmpty() && !events.isEmpty()) {
                runNext();
            }
            fabric.clock = parties.isEmpty() ? null : this;
            fabric.notifyAll();
            return left;
        }
    }

    long now() {
        return now;
    }

    void at(long nanos, Runnable action) {
        events.add(new Event(nanos, scheduled++, action));
    }

    /** {@return when so many bytes, which are ready after a delay, will all have come from one port to another} */
    long carry(Adapter from, Adapter to, int bytes, long delayNanos) {
        long nanos = Math.max(REQUEST_NANOS, 8000L * bytes / Math.min(from.site.megabits(), to.site.megabits()));
        long start = Math.max(now + delayNanos, from.chip.sendsUntilNanos);
        from.chip.sendsUntilNanos = start + nanos;
        to.chip.receivesUntilNanos = Math.max(start + LATENCY_NANOS, to.chip.receivesUntilNanos) + nanos;
        return to.chip.receivesUntilNanos;
    }

    /** Lets the time of one verbs call pass, and of the work before it. */
    void charge(Host host) {
        Party party = parties.get(host);
        if (party == null) {
            return;
        }
        long worked = party.workNanos.getAsLong();
        at(now + CALL_NANOS + worked - party.chargedNanos, () -> party.running = true);
        party.chargedNanos = worked;
        party.running = false;
        while (!party.running) {
            if (awaited == 0 && parties.values().stream().noneMatch(other -> other.running)) {
                runNext();
            } else {
                fabric.notifyAll();
                awaitOthers();
            }
        }
    }

    private void runNext() {
        Event next = events.remove();
        now = next.nanos();
        next.action().run();
    }

    @SuppressWarnings("WaitNotInLoop") // Its caller loops.
    private void awaitOthers() {
        try {
            fabric.wait();
        } catch (InterruptedException e) {
            throw new AssertionError("interrupted while another host had the clock", e);
        }
    }
}
