package dev.verba.engine.progress;

/** What a waiting rank does between polls that find nothing. One thread at a time. */
public interface IdlePolicy {
    /** A wait begins, or has found work. */
    void reset();

    void idle();

    /** {@return how many polls in a row are worth making, with no idling between, for what should come at once} */
    default int briefPolls() {
        return 1;
    }

    /** Like {@link #idle}, in a wait that may end with no frame arriving. */
    default void idleOnExternal() {
        idle();
    }

    /** A thread has been interrupted while another polls for it. Any thread may call it. */
    default void interrupted() {}

    /** {@return the time by which a wait counts as stalled} Unlike the rest, any thread may call it. */
    default long nanoTime() {
        return System.nanoTime();
    }

    /** A call that may not wait has found nothing, and the program will probably ask again at once. */
    void testFoundNothing();
}
