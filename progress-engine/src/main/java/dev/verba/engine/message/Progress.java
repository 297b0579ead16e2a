package dev.verba.engine.message;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    private final Messenger messenger;
    private final EngineLock lock;
    private final IdlePolicy idlePolicy;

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
    private int sharedPolls;
    private long eventsSeen;
    private int threadsWaiting;
    private boolean newcomer;

    public Progress(Messenger messenger, EngineLock lock, IdlePolicy idlePolicy) {
        this.messenger = messenger;
        this.lock = lock;
        this.idlePolicy = idlePolicy;
        messenger.waitThrough(this);
        this.nextCheckNanos = idlePolicy.nanoTime() + STALL_CHECK_NANOS;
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
    boolean allParkedAwait(Predicate<Condition> test) {
        return absent.values().stream().allMatch(waiter -> !waiter.woken && test.test(waiter.condition));
    }

    Set<Thread> parkedThreads() {
        return absent.keySet();
    }

    public void watchStalls(StallWatcher watcher) {
        stallWatcher = watcher;
    }

    EngineLock lock() {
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
            if (polls++ == MAX_POLLS_A_TEST || !messenger.poll()) {
                if (polls == 1) {
                    messenger.standstill().idle(null, this);
                    idlePolicy.testFoundNothing();
                }
                return false;
            }
        }
        return true;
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
                    messenger.standstill().idle(condition, this);
                    idle(condition);
                }
                moved = messenger.poll();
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

    /** Polls for the progress thread, unless a waiting thread does. {@return whether anything moved} */
    boolean pollInBackground() {
        if (hasWaiters()) {
            return false;
        }
        boolean moved = messenger.poll();
        messenger.standstill().idleInBackground(this);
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
            for (boolean moved = messenger.poll(); !condition.isMet(); moved = messenger.poll()) {
                boolean lively = wakeSatisfied() || moved || newcomer;
                newcomer = false;
                if (lively) {
                    idlePolicy.reset();
                } else {
                    messenger.standstill().idle(condition, this);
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
            interrupted |= Thread.interrupted();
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
        if (eventsSeen == messenger.events) {
            return happened;
        }
        eventsSeen = messenger.events;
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
        nextCheckNanos = start + Math.max(STALL_CHECK_NANOS, REST_PER_CHECK * (idlePolicy.nanoTime() - start));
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
            messenger.unexpected.admission.noteStall(messenger.diagnostics);
        }
        if (stallWatcher != null) {
            stallWatcher.check(stalled, stalled.size() == waiters.size());
            messenger.departures().endCheck();
        }
    }

    private static void wake(Waiter waiter) {
        waiter.woken = true;
        LockSupport.unpark(waiter.thread);
    }
}
