package dev.verba.engine.p2p;

import dev.verba.engine.p2p.Closes.Evidence;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Progress;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether the whole job stands still while a rank waits in one of its {@link Closes}. This is termination
 * detection with a token: rank 0 sends it round the ring of ranks, and a rank passes it on only while it waits or polls with
 * no progress, noting whether anything has moved there since the last lap. The token also sums the frames sent and received, so
 * none can be in flight. Laps begin once a close has waited for a second, so a job that runs well sends nothing. The lock
 * is held.
 */
public final class Standstill {
    /** What the engine cannot know or do by itself. */
    public interface Program {
        /** {@return whether a thread other than this one and those parked could make a call without being woken by a message} */
        boolean hasOtherActiveThreads(Set<Thread> parked);

        /** {@return whether it may be waiting for a future, of which the engine would not know} */
        boolean hasUnfinishedFutures();

        /** The job stands still, and no close will give way. */
        void standsStill(boolean proven);
    }

    private static final long FIRST_LAP_NANOS = Duration.ofMillis(750).toNanos();
    private static final long BETWEEN_LAPS_NANOS = Duration.ofMillis(250).toNanos();

    /** A thread that has just been woken may still look idle, so one lap is not enough. */
    private static final int LAPS_TO_PROVE = 2;

    private static final long LIKELY_NANOS = Duration.ofSeconds(10).toNanos();

    // What the ranks note in the token.
    private static final int CLOSING = 1;
    private static final int MOVED = 1 << 1;
    private static final int DOUBT = 1 << 2;
    private static final int YIELDS_IF_LIKELY = 1 << 3;
    private static final int YIELDS_IF_PROVEN = 1 << 4;
    private static final int BEFORE_FENCE = 1 << 5;

    // What rank 0 has concluded from the laps before.
    private static final int LIKELY = 1 << 6;
    private static final int PROVEN = 1 << 7;
    private static final int NOBODY_YIELDS = 1 << 8;

    /** Above the flags, the token holds frames sent less frames received, which may wrap round. */
    private static final int FLAG_BITS = 9;

    private final Messenger messenger;
    private final Progress progress;
    private final Closes closes;
    private final boolean leads;
    private final int successor;
    private @Nullable Program program;

    private boolean holdsToken;
    private int token;

    /** Whether another lap is sure to come. */
    private boolean lapIsDue;

    // The token's own frames are no movement.
    private long ownSent;
    private long ownReceived;
    private long movesAtLastLap = -1;

    private long stallsSeen;
    private boolean stalled;
    private long stalledNanos;

    // These are rank 0's.
    private boolean tokenIsOut;
    private int verdict;
    private int provenLaps;
    private long lastLapNanos;
    private long lastMoveNanos;

    Standstill(Messenger messenger, Closes closes, int ownPeer, int jobSize) {
        this.messenger = messenger;
        this.progress = messenger.progress;
        this.closes = closes;
        this.leads = ownPeer == 0;
        this.successor = (ownPeer + 1) % jobSize;
    }

    public void serve(Program served) {
        program = served;
    }

    /** {@return the one peer that this sends to} */
    public int successor() {
        return successor;
    }

    /** This rank is about to report a deadlock that it can say more about, so the next lap is to prove nothing. */
    public void holdVerdict() {
        movesAtLastLap = -1;
    }

    void onLapWanted() {
        ownReceived++;
        wantLap();
    }

    void onToken(int arrived) {
        ownReceived++;
        holdsToken = true;
        token = arrived;
    }

    private void wantLap() {
        if (!lapIsDue && !leads) {
            send(Frame.LAP_WANTED, 0);
        }
        lapIsDue = true;
    }

    /**
     * A poll has found nothing.
     *
     * @param awaited what the thread waits for, or null if it only tests
     */
    void idle(@Nullable Condition awaited) {
        if (holdsToken || lapIsDue || !closes.isEmpty()) {
            takePart(awaited);
        } else {
            stallsSeen = progress.stalls();
            stalled = false;
        }
    }

    /** The progress thread has polled. The program is taken to be computing, unless it may be waiting for a future. */
    void idleInBackground() {
        if (program != null && program.hasUnfinishedFutures()) {
            idle(null);
        }
    }

    private void takePart(@Nullable Condition awaited) {
        if (!lapIsDue && hasWaitedLong(progress.stalls()) && closes.hasUnfinished()) {
            wantLap();
        }
        if (holdsToken) {
            holdsToken = false;
            if (leads) {
                conclude(token);
            } else {
                pass(token, awaited);
            }
        } else if (leads && lapIsDue && !tokenIsOut) {
            if (verdict != 0 || System.nanoTime() - lastLapNanos >= BETWEEN_LAPS_NANOS) {
                tokenIsOut = true;
                pass(verdict, awaited);
            }
        }
    }

    private boolean hasWaitedLong(long stalls) {
        if (!stalled && stalls != stallsSeen) {
            stalled = true;
            stalledNanos = System.nanoTime();
        }
        return stalled && System.nanoTime() - stalledNanos >= FIRST_LAP_NANOS;
    }

    private void pass(int arrived, @Nullable Condition awaited) {
        boolean closing = closes.hasUnfinished();
        int notes = arrived;
        if (closing && has(notes, LIKELY | PROVEN) && moves() == movesAtLastLap) {
            notes = actOnVerdict(notes);
        }
        notes |= (closing ? CLOSING : 0)
                | (closes.isAtFence() ? 0 : BEFORE_FENCE)
                | (moves() != movesAtLastLap || progress.hasPollers() ? MOVED : 0)
                | (closes.wouldGiveWayTo(Evidence.LIKELY) ? YIELDS_IF_LIKELY : 0)
                | (closes.wouldGiveWayTo(Evidence.PROVEN) ? YIELDS_IF_PROVEN : 0);
        if (!has(notes, MOVED | DOUBT) && !dependsOnPeers(awaited)) {
            notes |= DOUBT;
        }
        movesAtLastLap = moves();
        lapIsDue = closing;
        int surplus = (int) (messenger.framesSent - ownSent - (messenger.framesReceived - ownReceived));
        send(Frame.TOKEN, notes + (surplus << FLAG_BITS));
    }

    /** {@return the token, without a verdict that is for one rank to report} */
    private int actOnVerdict(int notes) {
        if (!has(notes, NOBODY_YIELDS)) {
            closes.hear(has(notes, PROVEN) ? Evidence.PROVEN : Evidence.LIKELY);
            return notes;
        }
        if (program != null && !messenger.knowsOtherJobs()) {
            program.standsStill(has(notes, PROVEN));
        }
        return notes & ~(LIKELY | PROVEN);
    }

    /** {@return whether nothing can happen on this rank until a frame comes from another of the job} */
    private boolean dependsOnPeers(@Nullable Condition awaited) {
        FinalizeProbe departures = messenger.departures();
        return awaited != null
                && (closes.isAtFence() || departures.needsPeer(awaited))
                && progress.allParkedAwait(departures::needsPeer)
                && !messenger.knowsOtherJobs()
                && !messenger.hasWorkQueued()
                && !messenger.transfers.anyMatch(transfer -> !departures.needsPeer(transfer))
                && program != null
                && !program.hasOtherActiveThreads(progress.parkedThreads());
    }

    private void conclude(int notes) {
        long now = System.nanoTime();
        tokenIsOut = false;
        lapIsDue |= has(notes, CLOSING);
        // With all ranks at the fence, it is the launcher that is slow.
        boolean moved = has(notes, MOVED) || !has(notes, CLOSING) || !has(notes, BEFORE_FENCE) || verdict != 0;
        if (moved) {
            lastMoveNanos = now;
        }
        provenLaps = moved || has(notes, DOUBT) || notes >> FLAG_BITS != 0 ? 0 : provenLaps + 1;
        if (provenLaps >= LAPS_TO_PROVE) {
            verdict = PROVEN | (has(notes, YIELDS_IF_PROVEN) ? 0 : NOBODY_YIELDS);
        } else if (now - lastMoveNanos >= LIKELY_NANOS) {
            verdict = LIKELY | (has(notes, YIELDS_IF_LIKELY) ? 0 : NOBODY_YIELDS);
        } else {
            verdict = 0;
        }
        lastLapNanos = now;
    }

    private long moves() {
        return progress.events() + messenger.framesSent - ownSent + messenger.framesReceived - ownReceived;
    }

    private static boolean has(int notes, int anyOf) {
        return (notes & anyOf) != 0;
    }

    private void send(int kind, int value) {
        messenger.peer(successor).submitControl(to -> {
            boolean sent = to.trySendControl(kind, value);
            ownSent += sent ? 1 : 0;
            return sent;
        });
    }
}
