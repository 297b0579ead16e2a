package dev.verba.engine.progress;

import dev.verba.engine.transport.LinkFailure;

/** Hears of what no single operation can recover from. It may end the job. */
public interface Trouble {
    void linkFailed(int peer, LinkFailure failure);

    /** The ranks are out of step, so some would wait for ever. The text has the values and the remedy. */
    void outOfStep(String text);

    /** Ends the job with the rank, the error and its stack: the engine cannot go on. Any thread may call it. */
    void broken(Throwable error);
}
