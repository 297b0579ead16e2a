package dev.verba.engine.diagnostics;

/** A number that only grows. Written by the thread that holds the engine. */
public final class Counter {
    private long value;

    Counter() {}

    public void increment() {
        value++;
    }

    public void add(long amount) {
        value += amount;
    }

    public long value() {
        return value;
    }
}
