package dev.verba.tools.check;

import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import mpi.MPI;
import mpi.tool.Call;
import mpi.tool.Inspector;
import org.jspecify.annotations.Nullable;

/** Notices when this rank has become a {@link BlockedRank}, and tells the {@link DeadlockDetector}. */
final class BlockedRankMonitor {
    /** It only spares short waits the work of a report. The proof does not rest on it. */
    private static final Duration QUIET = Duration.ofMillis(300);

    private final StateLock lock;
    private final Waits waits;
    private final MessageTracker tracker;
    private final Scopes scopes;
    private final NoteChannel channel;
    private final Inspector inspector;
    private long changesSeen = -1;
    private long lookedNanos;

    /** The futures that the state takes in. Null until it has been described. */
    private @Nullable Set<Call> futures;

    /** The state as of {@link #changesSeen}, if all calls then under way were waiting. */
    private @Nullable BlockedRank state;

    /** The other threads' stamp when the state was reported. Empty if it has not been. */
    private OptionalLong reportedStamp = OptionalLong.empty();

    private long serial;

    BlockedRankMonitor(
            StateLock lock,
            Waits waits,
            MessageTracker tracker,
            Scopes scopes,
            NoteChannel channel,
            Inspector inspector) {
        this.lock = lock;
        this.waits = waits;
        this.tracker = tracker;
        this.scopes = scopes;
        this.channel = channel;
        this.inspector = inspector;
    }

    synchronized void look(long nowNanos) {
        long changes = lock.changes();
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
                channel.post(Findings.REPORTER, state.numbered(++serial));
            }
            reportedStamp = stamp;
        }
    }

    synchronized void read(Note.Query query) {
        boolean lasts = query.serial() == serial && reportedStamp.isPresent() && stamp().equals(reportedStamp);
        if (!lasts && query.serial() == serial) {
            reportedStamp = OptionalLong.empty();
        }
        channel.post(Findings.REPORTER, new Note.Answer(query.serial(), lasts));
    }

    /** {@return nothing unless the state still holds and no other thread can act} */
    private OptionalLong stamp() {
        if (state == null || futures == null) {
            return OptionalLong.empty();
        }
        // A daemon thread of any other program, such as a heartbeat, is taken to make no calls.
        boolean usesThreads =
                !futures.isEmpty() || waits.hasSeenOtherThreads() || MPI.queryThread() == MPI.THREAD_MULTIPLE;
        OptionalLong stamp = inspector.idleStamp(waits.threadsInCalls(), usesThreads);
        return futures.equals(inspector.originsOfFutures()) && lock.changes() == changesSeen
                ? stamp
                : OptionalLong.empty();
    }

    private @Nullable BlockedRank describe(Set<Call> unfinished) {
        synchronized (lock) {
            if (waits.threadsInCalls().isEmpty() && unfinished.isEmpty()) {
                return null;
            }
            MessageSnapshot messages = tracker.state();
            List<BlockedRank.Wait> calls = waits.describe(messages, unfinished);
            return calls.isEmpty()
                    ? null
                    : new BlockedRank(
                            0,
                            calls,
                            messages.notesSent,
                            messages.notesRead,
                            Set.copyOf(messages.unwanted.keySet()),
                            scopes.collectivesEntered());
        }
    }
}
