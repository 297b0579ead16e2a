package dev.verba.engine.diagnostics;

/** A running total, or a level that also falls. Written by the thread that holds the engine. */
public final class Counter {
    private long value;

    Counter() {}

    public void increment() {
        value++;
    }

    public void decrement() {
        value--;
    }

    /** Makes it the highest of the levels that it has been shown. */
    public void raiseTo(long level) {
        value = Math.max(value, level);
    }

    public void add(long amount) {
        value += amount;
    }

    public long value() {
        return value;
    }
}
