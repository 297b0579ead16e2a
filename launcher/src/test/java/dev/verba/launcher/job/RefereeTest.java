package dev.verba.launcher.job;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.launcher.job.Event.Aborted;
import dev.verba.launcher.job.Event.Exited;
import dev.verba.launcher.job.Event.Finished;
import dev.verba.launcher.job.Event.Joined;
import org.junit.jupiter.api.Test;

/** The orders of events that real processes cannot be made to show reliably. */
class RefereeTest {
    @Test
    void aRankThatSkipsInitIsBlamedWhicheverComesFirst() {
        Outcome exitFirst = endsWithLast(new Exited(1, 0), new Joined(0));
        assertEquals(exitFirst, endsWithLast(new Joined(0), new Exited(1, 0)));
        assertEquals(1, exitFirst.status());
        assertTrue(exitFirst.message().contains("rank 1 exited without calling MPI.Init"));
    }

    @Test
    void aJobThatNeverUsesMpiSucceeds() {
        assertEquals(Outcome.SUCCESS, endsWithLast(new Exited(1, 0), new Exited(0, 0)));
    }

    @Test
    void theFirstFailureAfterFinalizeCounts() {
        Outcome outcome = endsWithLast(
                new Joined(0), new Joined(1), new Finished(0), new Finished(1), new Exited(1, 4), new Exited(0, 9));
        assertEquals(4, outcome.status());
    }

    @Test
    void anAbortMayAskForZero() {
        assertEquals(new Outcome(0, "done"), endsWithLast(new Joined(0), new Aborted(0, 0, "done")));
    }

    @Test
    void theExitOfARankThatAbortedIsNoNewCause() {
        Referee referee = new Referee(2);
        referee.judge(new Joined(0));
        referee.judge(new Joined(1));
        referee.judge(new Aborted(0, 1, "lost the link to rank 1"));
        assertFalse(referee.isSuddenDeath(new Exited(0, 1)));
        assertTrue(referee.isSuddenDeath(new Exited(1, 137)));
    }

    private static Outcome endsWithLast(Event... events) {
        Referee referee = new Referee(2);
        for (int i = 0; i < events.length - 1; i++) {
            assertNull(referee.judge(events[i]));
        }
        return referee.judge(events[events.length - 1]);
    }
}
