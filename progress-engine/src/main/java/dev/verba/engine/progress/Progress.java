package dev.verba.engine.progress;

import dev.verba.engine.diagnostics.Diagnostics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The one place where a rank waits. It polls the engine on the caller's thread; of several waiting threads, one polls and
 * the rest park. Whichever polls also looks for waits that have stalled.
 */
public final class Progress {
    /** Bounds a call that must not wait, even while peers keep sending. */
    private static final int MAX_POLLS_A_TEST = 64;

    /** So a short wait never reads the clock. */
    private static final int POLLS_A_CLOCK_READING = 64;

    private static final long STALL_CHECK_NANOS = Duration.ofMillis(125).toNanos();

    /** A wait has stalled once it has outlasted so many checks, whatever else has moved meanwhile. */
    private static final int CHECKS_TO_STALL = 2;

    /** A check may look at every pending transfer, so a slow one puts the next off by so many times its own length. */
    private static final int REST_PER_CHECK = 20;

    private static final class Waiter {
        final Thread thread = Thread.currentThread();
        final Condition condition;
        final long firstCheck;
        volatile boolean woken;

        Waiter(Condition condition, long firstCheck) {
            this.condition = condition;
            this.firstCheck = firstCheck;
        }
    }

    /** A condition that no event of the engine announces. Once it has been met, it is not asked again. */
    private static final class External implements Condition {
        private final Condition condition;
        private boolean met;

        External(Condition condition) {
            this.condition = condition;
        }

        @Override
        public boolean isMet() {
            met = met || condition.isMet();
            return met;
        }

        @Override
        public boolean isHopeless(Departures departures) {
            return condition.isHopeless(departures);
        }
    }

    final Diagnostics diagnostics;
    private final EngineLock lock;
    private final IdlePolicy idlePolicy;
    private final Confinement confinement = new Confinement(this);
    private final List<Poller> pollers = new ArrayList<>();
    private final ArrayDeque<Composite> resumable = new ArrayDeque<>();
    private final Operation completed = new Completed(this);
    private @Nullable Messaging messaging;
    private long events;

    /** The threads that have parked and are not yet back in the engine. */
    private final Map<Thread, Waiter> absent = new LinkedHashMap<>();

    // Those of them that have not been woken.
    private final ArrayDeque<Waiter> parked = new ArrayDeque<>();
    private final ArrayDeque<Waiter> parkedExternal = new ArrayDeque<>();

    private @Nullable Thread driver;

    /** Whether the only thread that has ever entered is waiting. It keeps the lock meanwhile. */
    private boolean waitingAlone;

    private @Nullable StallWatcher stallWatcher;
    private long stalls;
    private long checks;
    private long nextCheckNanos;
    private long lastCheckNanos;
    private int sharedPolls;
    private volatile boolean driven;
    private long eventsSeen;
    private int threadsWaiting;
    private boolean newcomer;

    public Progress(EngineLock lock, IdlePolicy idlePolicy, Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        this.lock = lock;
        this.idlePolicy = idlePolicy;
        this.nextCheckNanos = idlePolicy.nanoTime() + STALL_CHECK_NANOS;
    }

    /** Names what every poll begins with. Call it once, before the first. */
    public void attach(Messaging messages) {
        messaging = messages;
    }

    private Messaging messaging() {
        return Objects.requireNonNull(messaging);
    }

    /** Has every poll ask it, until it is removed. Meanwhile the rank counts as busy, so its job does not stand still. */
    public void addPoller(Poller poller) {
        pollers.add(poller);
    }

    public void removePoller(Poller poller) {
        pollers.remove(poller);
    }

    public boolean hasPollers() {
        return !pollers.isEmpty();
    }

    /** Does one round of the work that is ready. {@return whether anything moved} */
    public boolean poll() {
        boolean moved = !confinement.isEmpty() && confinement.catchUp();
        moved |= messaging().pollLinks();
        if (!resumable.isEmpty() || !pollers.isEmpty()) {
            moved |= pollOperations();
        }
        return moved;
    }

    private boolean pollOperations() {
        boolean moved = false;
        for (int i = 0; i < pollers.size(); ) {
            Poller poller = pollers.get(i);
            moved |= poller.poll();
            // One that has removed itself has left its place to the next.
            i += i < pollers.size() && poller.equals(pollers.get(i)) ? 1 : 0;
        }
        moved |= !resumable.isEmpty();
        for (Composite next = resumable.pollFirst(); next != null; next = resumable.pollFirst()) {
            next.run();
        }
        return moved;
    }

    void resumeLater(Composite composite) {
        resumable.addLast(composite);
    }

    /** {@return whether an operation has a step to take that needs nothing from a peer} */
    public boolean hasRoundsToResume() {
        return !resumable.isEmpty() || !confinement.isEmpty();
    }

    /** Something has happened that a caller may be waiting for. */
    public void noteEvent() {
        events++;
    }

    /** {@return a number that changes whenever an operation completes or a message arrives} */
    public long events() {
        return events;
    }

    /** {@return an operation that has completed well, and stays so} */
    public Operation completed() {
        return completed;
    }

    public Confinement confinement() {
        return confinement;
    }

    /** Returns once no other thread touches the rank's memory for an {@link Offloaded} operation, and drops what was put off. */
    public void abandonWork() {
        for (Poller poller : pollers) {
            if (poller instanceof Offloaded work) {
                work.abandon();
            }
        }
        confinement.clear();
    }

    /** {@return whether any other thread is in {@link #await}} */
    public boolean hasWaiters() {
        return threadsWaiting > 0;
    }

    /** {@return whether that thread is inside {@link #await}: polling, pausing or parked} The caller holds the lock. */
    public boolean isWaiting(Thread thread) {
        return waitingAlone
                ? thread.equals(Thread.currentThread())
                : threadsWaiting > 0 && (thread.equals(driver) || absent.containsKey(thread));
    }

    /** {@return whether every thread that has parked still waits, for something that passes the test} */
    public boolean allParkedAwait(Predicate<Condition> test) {
        return absent.values().stream().allMatch(waiter -> !waiter.woken && test.test(waiter.condition));
    }

    public Set<Thread> parkedThreads() {
        return absent.keySet();
    }

    public void watchStalls(StallWatcher watcher) {
        stallWatcher = watcher;
    }

    /** {@return the time on the clock by which waits are judged} */
    public long nanoTime() {
        return idlePolicy.nanoTime();
    }

    public EngineLock lock() {
        return lock;
    }

    /** {@return how many checks have found a wait that has stalled} */
    public long stalls() {
        return stalls;
    }

    /** Does the work that is ready, without waiting. {@return whether the condition is then met} */
    public boolean test(Condition condition) {
        int polls = 0;
        while (!condition.isMet()) {
            if (polls++ == MAX_POLLS_A_TEST || !poll()) {
                if (polls == 1) {
                    messaging().onIdle(null);
                    idlePolicy.testFoundNothing();
                }
                return false;
            }
        }
        return true;
    }

    /** Polls until the condition is met, but only for a moment, and only while no other thread wants to enter. */
    public void pollBriefly(Condition condition) {
        for (int polls = idlePolicy.briefPolls(); polls > 0 && !condition.isMet(); polls--) {
            if (lock.isShared() && (hasWaiters() || lock.hasQueuedThreads())) {
                return;
            }
            poll();
        }
    }

    /**
     * Returns once the condition is met, which a message or the end of an operation must bring about. Other threads may
     * enter the engine meanwhile. An interrupt does not end the wait, and its flag stays set.
     */
    public void await(Condition condition) {
        if (condition.isMet()) {
            return;
        }
        long firstCheck = checks;
        waitingAlone = !lock.isShared();
        try {
            boolean moved = true;
            for (int polls = 1; !lock.isShared(); polls++) {
                if (moved) {
                    idlePolicy.reset();
                } else {
                    messaging().onIdle(condition);
                    idle(condition);
                }
                moved = poll();
                if (condition.isMet()) {
                    return;
                }
                if (polls % POLLS_A_CLOCK_READING == 0) {
                    checkForStallsIfDue(condition, firstCheck);
                }
            }
        } finally {
            waitingAlone = false;
        }
        awaitAmongThreads(condition, firstCheck);
    }

    /**
     * Like {@link #await}, for what happens outside the engine, such as a helper thread's result or a word in shared
     * memory. Whichever thread polls asks the condition after each poll, so it must not throw. It is not asked again once
     * it has been met, so it may take what it waits for.
     */
    public void awaitExternal(Condition condition) {
        if (!condition.isMet()) {
            await(new External(condition));
        }
    }

    /** {@return whether a waiting thread has polled since the progress thread last asked} It need not hold the lock. */
    boolean hasBeenDriven() {
        boolean was = driven;
        driven = false;
        return was;
    }

    /** Polls for the progress thread, unless a waiting thread does. {@return whether anything moved} */
    boolean pollInBackground() {
        if (hasWaiters()) {
            return false;
        }
        boolean moved = poll();
        messaging().onBackgroundPoll();
        checkForStallsIfDue(null, checks);
        return moved;
    }

    private void idle(Condition condition) {
        if (condition instanceof External) {
            idlePolicy.idleOnExternal();
        } else {
            idlePolicy.idle();
        }
    }

    private void awaitAmongThreads(Condition condition, long firstCheck) {
        threadsWaiting++;
        try {
            while (!condition.isMet()) {
                if (driver == null) {
                    drive(condition, firstCheck);
                } else {
                    park(new Waiter(condition, firstCheck), driver);
                }
            }
        } finally {
            threadsWaiting--;
            // Also when this thread was woken to drive and found that it need not.
            if (driver == null) {
                wakeSatisfied();
                Waiter successor = (parked.isEmpty() ? parkedExternal : parked).pollFirst();
                if (successor != null) {
                    wake(successor);
                }
            }
        }
    }

    private void drive(Condition condition, long firstCheck) {
        driver = Thread.currentThread();
        try {
            idlePolicy.reset();
            for (boolean moved = poll(); !condition.isMet(); moved = poll()) {
                boolean lively = wakeSatisfied() || moved || newcomer;
                newcomer = false;
                if (lively) {
                    idlePolicy.reset();
                } else {
                    messaging().onIdle(condition);
                }
                if (!driven) {
                    driven = true;
                }
                if (++sharedPolls % POLLS_A_CLOCK_READING == 0) {
                    checkForStallsIfDue(condition, firstCheck);
                }
                pause(condition, !lively);
            }
        } finally {
            driver = null;
        }
    }

    /** Lets other threads in. */
    @SuppressWarnings("ThreadPriorityCheck") // The lock is not fair, and a virtual thread must give up its carrier.
    private void pause(Condition condition, boolean idle) {
        lock.close();
        try {
            if (lock.hasQueuedThreads() || Thread.currentThread().isVirtual()) {
                Thread.yield();
            }
            if (idle) {
                idle(condition);
            }
        } finally {
            lock.enter();
        }
    }

    private void park(Waiter waiter, Thread currentDriver) {
        absent.put(waiter.thread, waiter);
        (waiter.condition instanceof External ? parkedExternal : parked).addLast(waiter);
        newcomer = true;
        lock.close();
        LockSupport.unpark(currentDriver);
        boolean interrupted = false;
        while (!waiter.woken) {
            LockSupport.park(this);
            if (Thread.interrupted()) {
                interrupted = true;
                idlePolicy.interrupted();
            }
        }
        lock.enter();
        absent.remove(waiter.thread);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** {@return whether anything has happened since the last call} */
    private boolean wakeSatisfied() {
        boolean happened = !parkedExternal.isEmpty() && wakeSatisfied(parkedExternal);
        if (eventsSeen == events) {
            return happened;
        }
        eventsSeen = events;
        wakeSatisfied(parked);
        return true;
    }

    private static boolean wakeSatisfied(ArrayDeque<Waiter> queue) {
        int before = queue.size();
        for (Iterator<Waiter> waiters = queue.iterator(); waiters.hasNext(); ) {
            Waiter waiter = waiters.next();
            if (waiter.condition.isMet()) {
                waiters.remove();
                wake(waiter);
            }
        }
        return queue.size() != before;
    }

    /** @param own what the calling thread waits for, or null on the progress thread */
    private void checkForStallsIfDue(@Nullable Condition own, long firstCheck) {
        long start = idlePolicy.nanoTime();
        if (start - nextCheckNanos < 0) {
            return;
        }
        checks++;
        if (own == null || hasStalled(firstCheck) || !absent.isEmpty()) {
            reportStalls(own, firstCheck);
        }
        long tookNanos = idlePolicy.nanoTime() - start;
        // One slow check has only loaded classes, or lost its core.
        nextCheckNanos = start + Math.max(STALL_CHECK_NANOS, REST_PER_CHECK * Math.min(tookNanos, lastCheckNanos));
        lastCheckNanos = tookNanos;
    }

    private boolean hasStalled(long firstCheck) {
        return checks - firstCheck > CHECKS_TO_STALL;
    }

    private void reportStalls(@Nullable Condition own, long firstCheck) {
        // A condition that came true with no event would otherwise stay parked while this thread waits.
        wakeSatisfied(parked);
        List<Waiter> waiters = new ArrayList<>(absent.values());
        if (own != null) {
            waiters.addFirst(new Waiter(own, firstCheck));
        }
        List<StallWatcher.Stall> stalled = new ArrayList<>();
        for (Waiter waiter : waiters) {
            if (!waiter.woken && hasStalled(waiter.firstCheck)) {
                stalled.add(new StallWatcher.Stall(waiter.thread, waiter.condition, waiter.firstCheck));
            }
        }
        if (!stalled.isEmpty()) {
            stalls++;
            messaging().onStall();
        }
        if (stallWatcher != null) {
            stallWatcher.check(stalled, stalled.size() == waiters.size());
            messaging().onStallsChecked();
        }
    }

    private static void wake(Waiter waiter) {
        waiter.woken = true;
        LockSupport.unpark(waiter.thread);
    }
}
