package dev.verba.engine.message;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Waits by polling the engine on the caller's thread. Of several waiting threads, one polls and the rest park. */
public final class Progress {
    /** Bounds a call that must not wait, even while peers keep sending. */
    private static final int MAX_POLLS_A_TEST = 64;

    private static final class Waiter {
        final Thread thread = Thread.currentThread();
        final Condition condition;
        volatile boolean woken;

        Waiter(Condition condition) {
            this.condition = condition;
        }
    }

    private final Messenger messenger;
    private final EngineLock lock;
    private final IdlePolicy idlePolicy;
    private final ArrayDeque<Waiter> parked = new ArrayDeque<>();
    private @Nullable Thread driver;
    private @Nullable StallWatcher stallWatcher;
    private long stalls;
    private long eventsSeen;
    private int threadsWaiting;
    private boolean newcomer;

    public Progress(Messenger messenger, EngineLock lock, IdlePolicy idlePolicy) {
        this.messenger = messenger;
        this.lock = lock;
        this.idlePolicy = idlePolicy;
    }

    /** {@return whether any other thread is in {@link #await}} */
    public boolean hasWaiters() {
        return threadsWaiting > 0;
    }

    public void watchStalls(StallWatcher watcher) {
        stallWatcher = watcher;
    }

    /** {@return how often a wait has been idle for long} */
    public long stalls() {
        return stalls;
    }

    /** Does the work that is ready, without waiting. {@return whether the condition is then met} */
    public boolean test(Condition condition) {
        int polls = 0;
        while (!condition.isMet()) {
            if (polls++ == MAX_POLLS_A_TEST || !messenger.poll()) {
                if (polls == 1) {
                    idlePolicy.testFoundNothing();
                }
                return false;
            }
        }
        return true;
    }

    /** Returns once the condition is met. Other threads may enter the engine meanwhile. */
    public void await(Condition condition) {
        if (condition.isMet()) {
            return;
        }
        boolean moved = true;
        while (!lock.isShared()) {
            if (moved) {
                idlePolicy.reset();
            } else {
                idlePolicy.idle();
            }
            moved = messenger.poll();
            if (condition.isMet()) {
                return;
            }
            if (!moved && idlePolicy.hasJustStalled()) {
                reportStall(condition);
            }
        }
        awaitAmongThreads(condition);
    }

    private void reportStall(Condition own) {
        stalls++;
        if (stallWatcher != null) {
            stallWatcher.stalled(own, Thread.currentThread());
            for (Waiter waiter : parked) {
                stallWatcher.stalled(waiter.condition, waiter.thread);
            }
        }
    }

    private void awaitAmongThreads(Condition condition) {
        threadsWaiting++;
        try {
            while (!condition.isMet()) {
                if (driver == null) {
                    drive(condition);
                } else {
                    park(condition, driver);
                }
            }
        } finally {
            threadsWaiting--;
            // Also when this thread was woken to drive and found that it need not.
            if (driver == null) {
                wakeSatisfied();
                Waiter successor = parked.pollFirst();
                if (successor != null) {
                    wake(successor);
                }
            }
        }
    }

    private void drive(Condition condition) {
        driver = Thread.currentThread();
        try {
            idlePolicy.reset();
            for (boolean moved = messenger.poll(); !condition.isMet(); moved = messenger.poll()) {
                boolean lively = wakeSatisfied() || moved || newcomer;
                newcomer = false;
                if (lively) {
                    idlePolicy.reset();
                } else if (idlePolicy.hasJustStalled()) {
                    reportStall(condition);
                }
                pause(!lively);
            }
        } finally {
            driver = null;
        }
    }

    /** Lets other threads in. */
    @SuppressWarnings("ThreadPriorityCheck") // The lock is not fair, and a virtual thread must give up its carrier.
    private void pause(boolean idle) {
        lock.close();
        try {
            if (lock.hasQueuedThreads() || Thread.currentThread().isVirtual()) {
                Thread.yield();
            }
            if (idle) {
                idlePolicy.idle();
            }
        } finally {
            lock.enter();
        }
    }

    private void park(Condition condition, Thread currentDriver) {
        Waiter waiter = new Waiter(condition);
        parked.addLast(waiter);
        newcomer = true;
        lock.close();
        LockSupport.unpark(currentDriver);
        boolean interrupted = false;
        while (!waiter.woken) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        lock.enter();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** {@return whether anything has happened since the last call} */
    private boolean wakeSatisfied() {
        if (eventsSeen == messenger.events) {
            return false;
        }
        eventsSeen = messenger.events;
        for (Iterator<Waiter> waiters = parked.iterator(); waiters.hasNext(); ) {
            Waiter waiter = waiters.next();
            if (waiter.condition.isMet()) {
                waiters.remove();
                wake(waiter);
            }
        }
        return true;
    }

    private static void wake(Waiter waiter) {
        waiter.woken = true;
        LockSupport.unpark(waiter.thread);
    }
}
