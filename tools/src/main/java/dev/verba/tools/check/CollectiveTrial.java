package dev.verba.tools.check;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One rank's part in a {@link Note.Trial}. While a rank waits only because the tool holds it, nobody can tell whether it has
 * skipped a collective or will come to it next. So it is let go on.
 */
final class CollectiveTrial {
    /** A job that hangs where the tool cannot see it must still end. */
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private final CollectiveGate gate;
    private final MessageTracker tracker;
    private final Findings findings;
    private Note.@Nullable Trial trial;
    private long sinceNanos;

    CollectiveTrial(CollectiveGate gate, MessageTracker tracker, Findings findings) {
        this.gate = gate;
        this.tracker = tracker;
        this.findings = findings;
    }

    synchronized void read(Note.Trial note) {
        gate.stopHolding();
        tracker.stopHolding();
        if (trial == null && !note.awaited().isEmpty()) {
            trial = note;
            sinceNanos = System.nanoTime();
        }
    }

    synchronized void judge(long nowNanos) {
        if (trial != null && (!gate.awaitsAny(trial.awaited()) || nowNanos - sinceNanos > LIMIT.toNanos())) {
            conclude();
        }
    }

    /** The absent ranks have had their chance. */
    synchronized void conclude() {
        if (trial != null) {
            findings.fail(gate.awaitsAny(trial.awaited()) ? trial.ifTheyDoNot() : trial.ifTheyCome());
        }
    }
}
