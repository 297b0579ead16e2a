package dev.verba.engine.transport;

/**
 * A transport's proof that ranks of this job have died, which may come sooner than the word of the job's {@link
 * dev.verba.engine.bootstrap.Deaths}. It never names a rank that can still touch another's buffers, and need not name any.
 */
public interface LifeSigns {
    int NOBODY = -1;

    /** Looks at a few ranks. {@return one that has died and has not been named before, or {@link #NOBODY}} */
    int nextDead();

    /** From now on no rank learns of this one's end in this way. Any thread may call it, at any time. */
    void withdraw();
}
