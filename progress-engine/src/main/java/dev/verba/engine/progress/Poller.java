package dev.verba.engine.progress;

/** Work that no message announces, and that each poll must therefore look at. See {@link Progress#addPoller}. */
public interface Poller {
    /** Does what is ready, without waiting. {@return whether anything moved} */
    boolean poll();
}
