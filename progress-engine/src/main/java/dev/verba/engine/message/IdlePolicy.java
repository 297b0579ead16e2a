package dev.verba.engine.message;

/** What a waiting rank does between polls that find nothing. One thread at a time. */
public interface IdlePolicy {
    /** A wait begins, or has found work. */
    void reset();

    void idle();

    /** {@return whether the wait has now been idle for long} True at most once between resets. */
    default boolean hasJustStalled() {
        return false;
    }

    /** A call that may not wait has found nothing, and the program will probably ask again at once. */
    void testFoundNothing();
}
