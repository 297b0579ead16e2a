package dev.verba.engine.progress;

import org.jspecify.annotations.Nullable;

/** The layer of messages, as the wait loop sees it. It has one implementation, so that its calls are direct. */
public interface Messaging {
    /** Takes in what has arrived and sends what has room. {@return whether anything moved} */
    boolean pollLinks();

    /**
     * A poll has found nothing.
     *
     * @param awaited what the thread waits for, or null if it only tests
     */
    void onIdle(@Nullable Condition awaited);

    /** The progress thread has polled. */
    void onBackgroundPoll();

    /** A check has found a wait that has stalled. */
    void onStall();

    /** The {@link StallWatcher} has asked all that it will in this check. */
    void onStallsChecked();
}
