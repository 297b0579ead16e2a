package dev.verba.tests.stress;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import dev.verba.engine.progress.EngineLock;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A second thread enters while the lock's founder goes in and out with no atomic instruction. */
@JCStressTest
@Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "One at a time")
@Outcome(expect = FORBIDDEN, desc = "Entries during the newcomer's stay, and lost updates")
@State
public class LockHandOverStress {
    private static final int STAY_SPINS = 20;
    private static final int LINGER_SPINS = 5000;

    private volatile EngineLock lock;
    private volatile boolean visited;

    /** Used with opaque accesses, which add no fence that could mend the lock. */
    private final AtomicInteger founderEntries = new AtomicInteger();

    private int guarded;

    @Actor
    public void founder() {
        EngineLock own = new EngineLock();
        lock = own;
        boolean lingered = false;
        do {
            try (var _ = own.enter()) {
                founderEntries.setOpaque(founderEntries.getPlain() + 1);
                guarded++;
                if (!lingered && own.isShared()) {
                    lingered = true;
                    linger();
                }
            }
        } while (!visited);
    }

    /** Stays inside for longer than the hand-over takes. A visit meanwhile loses its update. */
    private void linger() {
        int before = guarded;
        for (int i = 0; i < LINGER_SPINS && !visited; i++) {
            Thread.onSpinWait();
        }
        guarded = before;
    }

    @Actor
    public void newcomer(II_Result result) {
        while (lock == null || founderEntries.getOpaque() == 0) {
            Thread.onSpinWait();
        }
        try (var _ = lock.enter()) {
            int before = founderEntries.getOpaque();
            guarded++;
            for (int i = 0; i < STAY_SPINS; i++) {
                Thread.onSpinWait();
            }
            result.r1 = Integer.signum(founderEntries.getOpaque() - before);
        }
        visited = true;
    }

    @Arbiter
    public void count(II_Result result) {
        result.r2 = Integer.signum(founderEntries.get() + 1 - guarded);
    }
}
