package dev.verba.engine.progress;

import java.util.List;

/** Hears of waits that have lasted long, again and again while they do. The engine's lock is held. */
public interface StallWatcher {
    /** One thread's wait, which {@code since} tells from its earlier and later ones. */
    record Stall(Thread thread, Condition condition, long since) {}

    /**
     * Called some times a second while a wait has stalled or the progress thread polls.
     *
     * @param stalls empty if none has
     * @param everyWait whether no other thread is waiting in the engine
     */
    void check(List<Stall> stalls, boolean everyWait);
}
