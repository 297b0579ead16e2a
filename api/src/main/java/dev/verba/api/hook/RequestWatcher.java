package dev.verba.api.hook;

/** Is told when a request ends, with the engine's lock held. */
public interface RequestWatcher {
    void ended(Object request, Object status, boolean failed, boolean freed);
}
