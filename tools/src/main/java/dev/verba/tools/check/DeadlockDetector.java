package dev.verba.tools.check;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import mpi.tool.Inspector;
import org.jspecify.annotations.Nullable;

/**
 * Proves deadlocks, on rank 0. Ranks report being blocked at different times, so when some form a deadlock it asks each of
 * them whether it still is, unchanged. If all are, they all were at the moment of asking.
 */
final class DeadlockDetector {
    /** Lets ranks that got stuck at about the same time appear in one finding. */
    private static final Duration GATHERING = Duration.ofMillis(200);

    /** An exception that a close has held up ends the job within this time, and explains more than the deadlock. */
    private static final Duration EXCEPTION_GRACE = Duration.ofSeconds(1);

    private final NoteChannel channel;
    private final Inspector inspector;
    private final Findings findings;
    private final Map<Integer, BlockedRank> latest = new HashMap<>();
    private final Map<Integer, BlockedRank> suspects = new HashMap<>();
    private final Set<Integer> unanswered = new HashSet<>();
    private boolean refuted;
    private boolean hasNews;
    private long newsNanos;

    /** The report of a deadlock in which ranks are closing something. */
    private @Nullable String heldBack;

    private long provenNanos;
    private List<Integer> toRelease = List.of();

    DeadlockDetector(NoteChannel channel, Findings findings, Inspector inspector) {
        this.inspector = inspector;
        this.channel = channel;
        this.findings = findings;
    }

    synchronized void consider(BlockedRank blocked, int rank) {
        latest.put(rank, blocked);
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
            DeadlockReport report = new DeadlockReport(suspects);
            if (suspects.keySet().stream().anyMatch(this::isClosing)) {
                // Also those that are not closing, so that they leave the report to this.
                toRelease = List.copyOf(suspects.keySet());
                heldBack = report.text();
                provenNanos = System.nanoTime();
            } else if (report.needsTrial()) {
                suspects.keySet().forEach(suspect -> channel.post(suspect, report.trialOf(suspect)));
            } else {
                findings.fail(report.text());
            }
        }
    }

    private boolean isClosing(int suspect) {
        return Objects.requireNonNull(suspects.get(suspect)).waits().stream()
                .anyMatch(wait -> CommunicationChecks.CLOSES.stream().anyMatch(wait.call()::startsWith));
    }

    /** No lock is held. */
    void investigate(long nowNanos) {
        takeToRelease().forEach(inspector::releaseCloses);
        advance(nowNanos);
    }

    private synchronized List<Integer> takeToRelease() {
        List<Integer> taken = toRelease;
        toRelease = List.of();
        return taken;
    }

    private synchronized void advance(long nowNanos) {
        if (heldBack != null) {
            if (nowNanos - provenNanos > EXCEPTION_GRACE.toNanos()) {
                findings.fail(heldBack);
            }
        } else if (hasNews && unanswered.isEmpty() && nowNanos - newsNanos > GATHERING.toNanos()) {
            hasNews = false;
            refuted = false;
            unanswered.addAll(new WaitGraph(latest, false).stuck());
            suspects.clear();
            suspects.putAll(latest);
            suspects.keySet().retainAll(unanswered);
            suspects.forEach((rank, blocked) -> channel.post(rank, new Note.Query(blocked.serial())));
        }
    }

    private void noteNews() {
        if (!hasNews) {
            hasNews = true;
            newsNanos = System.nanoTime();
        }
    }
}
