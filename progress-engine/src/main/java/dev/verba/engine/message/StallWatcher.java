package dev.verba.engine.message;

/** Hears of waits in which nothing has moved for a long while. The engine's lock is held. */
public interface StallWatcher {
    void stalled(Condition condition, Thread waiter);
}
