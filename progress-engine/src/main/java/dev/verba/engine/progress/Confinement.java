package dev.verba.engine.progress;

import dev.verba.datatype.Cursor;
import dev.verba.datatype.memory.Lease;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Holds back work on a confined arena's memory while its owner is outside the engine. The owner could close the arena at any
 * moment, and the JDK gives no other thread a way to prevent that or to hear of it in time.
 */
public final class Confinement {
    private static final long NOTICE_NANOS = 5_000_000_000L;

    private record Backlog(Lease lease, long sinceNanos, ArrayDeque<Runnable> work) {}

    private final Progress progress;

    private final Map<MemorySegment.Scope, Backlog> backlogs = new LinkedHashMap<>();
    private final Set<Thread> attending = new HashSet<>();
    private boolean noticed;

    Confinement(Progress progress) {
        this.progress = progress;
    }

    /** {@return whether the cursor may be moved now, with nothing that was put off still to come before} */
    public boolean allows(Cursor data) {
        Lease lease = data.lease();
        return lease == null || allows(lease);
    }

    private boolean allows(Lease lease) {
        return lease.owner() == null || (isSafe(lease) && (backlogs.isEmpty() || !backlogs.containsKey(lease.scope())));
    }

    private boolean isSafe(Lease lease) {
        Thread owner = Objects.requireNonNull(lease.owner());
        return owner.equals(Thread.currentThread())
                || progress.isWaiting(owner)
                || attending.contains(owner)
                || !lease.isAlive()
                || !owner.isAlive();
    }

    /** Has a later poll do work on memory that is not {@link #allows allowed} now, in the order of these calls. */
    public void putOff(Cursor data, Runnable work) {
        Lease lease = Objects.requireNonNull(data.lease());
        backlogs.computeIfAbsent(lease.scope(), _ -> new Backlog(lease, System.nanoTime(), new ArrayDeque<>()))
                .work
                .addLast(work);
    }

    /** The calling thread will run none of the program's code until it has called {@link #depart}. */
    public void arrive() {
        attending.add(Thread.currentThread());
        if (!isEmpty()) {
            progress.poll();
        }
    }

    public void depart() {
        attending.remove(Thread.currentThread());
    }

    boolean isEmpty() {
        return backlogs.isEmpty();
    }

    void clear() {
        backlogs.clear();
    }

    /** {@return whether there was work whose time had come} */
    boolean catchUp() {
        List<Backlog> due = null;
        for (Backlog backlog : backlogs.values()) {
            if (isSafe(backlog.lease)) {
                due = due != null ? due : new ArrayList<>();
                due.add(backlog);
            } else if (!noticed && System.nanoTime() - backlog.sinceNanos > NOTICE_NANOS) {
                notice(Objects.requireNonNull(backlog.lease.owner()));
            }
        }
        if (due == null) {
            return false;
        }
        for (Backlog backlog : due) {
            backlogs.remove(backlog.lease.scope());
            backlog.work.forEach(Runnable::run);
        }
        return true;
    }

    /** An owner that computes will come back. One that is blocked may be waiting for this very work. */
    private void notice(Thread owner) {
        if (owner.getState() == Thread.State.WAITING) {
            noticed = true;
            progress.diagnostics.notice(
                    "an operation on a confined arena's memory cannot go on until the arena's thread, \""
                            + owner.getName() + "\", makes an MPI call, and that thread is waiting for something else."
                            + " Allocate the memory from Arena.ofShared().");
        }
    }
}
