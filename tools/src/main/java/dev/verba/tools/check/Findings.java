package dev.verba.tools.check;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes errors and warnings to rank 0, so that each is shown once, however many ranks find it. Safe for any thread. */
final class Findings {
    static final int REPORTER = 0;

    private static final String PREFIX = "[verba] check: ";
    private static final int MAX_WARNINGS = 200;

    /** A rank whose error has not ended the job by then ends it itself. */
    private static final Duration REPORTER_GRACE = Duration.ofSeconds(3);

    private final NoteChannel channel;
    private final Consumer<String> endJob;
    private final Set<Note> given = new HashSet<>();
    private volatile @Nullable String error;

    // These two are the reporter's.
    private final Map<Note.Warning, Set<Integer>> warnings = new LinkedHashMap<>();
    private final Set<String> understoodKeys = new HashSet<>();

    Findings(NoteChannel channel, Consumer<String> endJob) {
        this.channel = channel;
        this.endJob = endJob;
    }

    /** Notes an error. Any lock may be held, so the caller goes on until {@link #stopIfFailed}. */
    synchronized void fail(String text) {
        if (error == null) {
            error = text;
            channel.post(REPORTER, new Note.Failure(text));
        }
    }

    /** Does not return if this rank has found an error or is reporting one. No lock is held. */
    void stopIfFailed() {
        String text = error;
        if (text != null) {
            long start = System.nanoTime();
            channel.exchangeUntil(() -> System.nanoTime() - start > REPORTER_GRACE.toNanos());
            report(text);
        }
    }

    void warn(String text) {
        give(new Note.Warning(text, ""));
    }

    /** Posts a note to the reporter, unless it has been posted before. */
    synchronized void give(Note note) {
        if ((given.size() < MAX_WARNINGS || note instanceof Note.Understood) && given.add(note)) {
            channel.post(REPORTER, note);
        }
    }

    synchronized void collect(Note.Warning warning, int rank) {
        if (warnings.size() < MAX_WARNINGS || warnings.containsKey(warning)) {
            warnings.computeIfAbsent(warning, _ -> new TreeSet<>()).add(rank);
        }
    }

    synchronized void collect(Note.Understood key) {
        understoodKeys.add(key.infoKey());
    }

    /** Ends the job. From now on {@link #stopIfFailed} stops this rank's other threads. */
    void report(String text) {
        error = text;
        endJob.accept(PREFIX + text);
    }

    /** Shows the warnings that have come, and forgets them. */
    synchronized void printWarnings() {
        warnings.forEach((warning, ranks) -> {
            if (!understoodKeys.contains(warning.infoKey())) {
                System.err.println(PREFIX + "warning: " + ReportText.ranks(ranks) + ": " + warning.text());
            }
        });
        warnings.clear();
    }
}
