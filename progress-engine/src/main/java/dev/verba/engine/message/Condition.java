package dev.verba.engine.message;

/** Something to wait for. Asked often, by whichever thread holds the engine. */
public interface Condition {
    boolean isMet();
}
