package dev.verba.engine.collective.schedule;

/** One thing that a rank does in a collective. Ranks are those of the communicator, and {@code ~r} is rank r of its remote group. */
public sealed interface Step {
    record Send(Blocks data, int to) implements Step {}

    record Receive(Blocks into, int from) implements Step {}

    /** Receives, and leaves in {@code into} the message combined with {@code local}, which may be the same blocks. */
    record Combine(Blocks local, Blocks into, int from, boolean incomingIsLeft) implements Step {}

    /** Happens at once, so later steps need no fence to see it. */
    record Copy(Blocks data, Blocks into) implements Step {}

    /** Copies at once, to the output, what lies in this rank's share of a vector that is being scattered. */
    record Keep(Blocks vector) implements Step {}

    /** Waits for all steps before it. */
    record Fence() implements Step {}
}
