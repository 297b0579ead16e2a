package dev.verba.tools.check;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import mpi.MPI;
import mpi.tool.Call;
import mpi.tool.Inspector;
import org.jspecify.annotations.Nullable;

/** Notices when this rank has come to a {@link Standstill}, and tells the {@link Detective}. */
final class Lookout {
    /** It only spares short waits the work of a report. The proof does not rest on it. */
    private static final Duration QUIET = Duration.ofMillis(300);

    private final Ledger ledger;
    private final Waits waits;
    private final Traffic traffic;
    private final Scopes scopes;
    private final Mailbox mailbox;
    private final Inspector inspector;
    private final OtherThreads otherThreads;
    private long changesSeen = -1;
    private long lookedNanos;

    /** The futures that the state takes in. Null until it has been described. */
    private @Nullable Set<Call> futures;

    /** The state as of {@link #changesSeen}, if all calls then under way were waiting. */
    private @Nullable Standstill state;

    /** The other threads' stamp when the state was reported. Empty if it has not been. */
    private OptionalLong reportedStamp = OptionalLong.empty();

    private long serial;

    Lookout(Ledger ledger, Waits waits, Traffic traffic, Scopes scopes, Mailbox mailbox, Inspector inspector) {
        this.ledger = ledger;
        this.waits = waits;
        this.traffic = traffic;
        this.scopes = scopes;
        this.mailbox = mailbox;
        this.inspector = inspector;
        this.otherThreads = new OtherThreads(inspector.threadGroup());
    }

    synchronized void look(long nowNanos) {
        long changes = ledger.changes();
        if (changes != changesSeen) {
            changesSeen = changes;
            lookedNanos = nowNanos;
            futures = null;
            state = null;
            reportedStamp = OptionalLong.empty();
        } else if (nowNanos - lookedNanos > QUIET.toNanos()) {
            lookedNanos = nowNanos;
            Set<Call> now = inspector.originsOfFutures();
            if (now == null || !now.equals(futures)) {
                futures = now;
                state = now == null ? null : describe(now);
                reportedStamp = OptionalLong.empty();
            }
            OptionalLong stamp = stamp();
            if (state != null && stamp.isPresent() && !stamp.equals(reportedStamp)) {
                mailbox.post(Findings.REPORTER, state.numbered(++serial));
            }
            reportedStamp = stamp;
        }
    }

    synchronized void read(Note.Query query) {
        boolean lasts = query.serial() == serial && reportedStamp.isPresent() && stamp().equals(reportedStamp);
        if (!lasts && query.serial() == serial) {
            reportedStamp = OptionalLong.empty();
        }
        mailbox.post(Findings.REPORTER, new Note.Answer(query.serial(), lasts));
    }

    /** {@return nothing unless the state still holds and no other thread can act} */
    private OptionalLong stamp() {
        if (state == null || futures == null) {
            return OptionalLong.empty();
        }
        boolean usesThreads =
                !futures.isEmpty() || waits.hasSeenOtherThreads() || MPI.queryThread() == MPI.THREAD_MULTIPLE;
        OptionalLong stamp = otherThreads.idleStamp(waits.threadsInCalls(), usesThreads);
        return futures.equals(inspector.originsOfFutures()) && ledger.changes() == changesSeen
                ? stamp
                : OptionalLong.empty();
    }

    private @Nullable Standstill describe(Set<Call> unfinished) {
        synchronized (ledger) {
            if (waits.threadsInCalls().isEmpty() && unfinished.isEmpty()) {
                return null;
            }
            TrafficState messages = traffic.state();
            List<Standstill.Wait> calls = waits.describe(messages, unfinished);
            return calls.isEmpty()
                    ? null
                    : new Standstill(
                            0,
                            calls,
                            messages.notesSent,
                            messages.notesRead,
                            Set.copyOf(messages.unwanted.keySet()),
                            scopes.meetingsEntered());
        }
    }
}
