package dev.verba.api.builtin.check;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Proves deadlocks, on rank 0. Standstills are reported at different times, so when some form a deadlock it asks each of
 * their ranks whether its standstill has lasted. If all have, they all held at the moment of asking.
 */
final class Detective {
    /** Lets ranks that got stuck at about the same time appear in one finding. */
    private static final Duration GATHERING = Duration.ofMillis(200);

    private final Mailbox mailbox;
    private final Findings findings;
    private final Map<Integer, Standstill> latest = new HashMap<>();
    private final Map<Integer, Standstill> suspects = new HashMap<>();
    private final Set<Integer> unanswered = new HashSet<>();
    private boolean refuted;
    private boolean hasNews;
    private long newsNanos;

    Detective(Mailbox mailbox, Findings findings) {
        this.mailbox = mailbox;
        this.findings = findings;
    }

    synchronized void consider(Standstill standstill, int rank) {
        latest.put(rank, standstill);
        noteNews();
    }

    synchronized void consider(Note.Answer answer, int rank) {
        if (!answer.lasts()) {
            refuted = true;
            latest.computeIfPresent(rank, (_, known) -> known.serial() == answer.serial() ? null : known);
            noteNews();
        }
        unanswered.remove(rank);
        if (unanswered.isEmpty() && !refuted) {
            findings.fail(DeadlockReport.of(suspects));
        }
    }

    synchronized void investigate(long nowNanos) {
        if (hasNews && unanswered.isEmpty() && nowNanos - newsNanos > GATHERING.toNanos()) {
            hasNews = false;
            refuted = false;
            unanswered.addAll(new WaitGraph(latest, false).stuck());
            suspects.clear();
            suspects.putAll(latest);
            suspects.keySet().retainAll(unanswered);
            suspects.forEach((rank, standstill) -> mailbox.post(rank, new Note.Query(standstill.serial())));
        }
    }

    private void noteNews() {
        if (!hasNews) {
            hasNews = true;
            newsNanos = System.nanoTime();
        }
    }
}
