package dev.verba.engine.membership;

import dev.verba.engine.group.Directory;
import dev.verba.engine.p2p.Messenger;
import dev.verba.engine.progress.Condition;
import dev.verba.engine.progress.Departures;
import dev.verba.engine.progress.Departures.Cause;
import dev.verba.engine.progress.EngineLock;
import dev.verba.engine.progress.StallWatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ends a job in which a rank waits for what no other rank will do. Another thread of the rank could still end some of
 * those waits, by sending to its own rank or cancelling a request. Then the job ends only once no thread can run any
 * more, and until then there is a warning.
 */
public final class DeadlockWatcher implements StallWatcher {
    /** The ranks of a future that finishes within so many checks are not asked. */
    private static final int CHECKS_TO_STALL = 2;

    /** A thread that has been woken looks blocked until it gets a core, so the picture must hold for about a second. */
    private static final int CHECKS_TO_END = 8;

    private static final int CHECKS_TO_WARN = 24;

    /** A wait, or with no stall a future, that no other rank will end. */
    private record Deadlock(Condition condition, @Nullable Stall stall, int peer, Cause cause) {}

    /** Counts for how many checks in a row something has stayed the same. */
    private static final class Streak {
        private @Nullable Object last;
        private int checks;

        int note(@Nullable Object now) {
            checks = now == null ? 0 : now.equals(last) ? checks + 1 : 1;
            last = now;
            return checks;
        }
    }

    private final ProgramView program;
    private final Messenger messenger;
    private final EngineLock lock;
    private final Directory directory;
    private final int jobSize;
    private final Closing closing;

    /** The rank's threads if it shares its JVM with other ranks, and otherwise null. */
    private final @Nullable ThreadGroup family;

    private final Streak blocked = new Streak();
    private final Streak suspected = new Streak();
    private boolean warned;

    public DeadlockWatcher(
            ProgramView program,
            Messenger messenger,
            EngineLock lock,
            Directory directory,
            int jobSize,
            Closing closing,
            @Nullable ThreadGroup family) {
        this.program = program;
        this.messenger = messenger;
        this.lock = lock;
        this.directory = directory;
        this.jobSize = jobSize;
        this.closing = closing;
        this.family = family;
    }

    @Override
    public void check(List<Stall> stalls, boolean everyWait) {
        if (program.isFinalized()
                || (stalls.isEmpty() && program.unfinishedFutures().isEmpty())) {
            return;
        }
        List<Deadlock> found = new ArrayList<>();
        boolean nothingCanEnd = everyWait;
        for (Stall stall : stalls) {
            Deadlock deadlock = program.isToolThread(stall.thread()) ? null : diagnose(stall.condition(), stall);
            if (deadlock == null) {
                nothingCanEnd = false;
            } else if (couldAThreadEnd(deadlock)) {
                found.add(deadlock);
            } else {
                end(deadlock);
            }
        }
        for (ProgramView.WatchedFuture future : program.unfinishedFutures()) {
            Deadlock deadlock = future.hasSeenChecks(CHECKS_TO_STALL) ? diagnose(future.operation(), null) : null;
            if (deadlock == null) {
                nothingCanEnd = false;
            } else if (future.getNumberOfDependents() > 0) {
                found.add(deadlock);
            }
        }
        int checksBlocked = blocked.note((nothingCanEnd && !found.isEmpty()) ? pictureIfAllAreBlocked(stalls) : null);
        if (checksBlocked > 0) {
            messenger.standstill().holdVerdict();
        }
        if (checksBlocked >= CHECKS_TO_END) {
            end(found.getFirst());
        }
        Deadlock suspect = found.stream().filter(this::isUnusual).findFirst().orElse(null);
        if (suspected.note(suspect) >= CHECKS_TO_WARN && suspect != null && !warned) {
            warned = true;
            program.warn(
                    "has stalled: it waits for " + awaited(suspect)
                            + ". That is a deadlock, unless another of its threads" + " ends the wait. "
                            + remedy(suspect),
                    siteOf(suspect));
        }
    }

    private @Nullable Deadlock diagnose(Condition condition, @Nullable Stall stall) {
        Departures departures = messenger.departures();
        int peer = departures.blame(condition);
        // Among ranks that are threads, the work may have been given to a thread that belongs to none of them.
        if (peer == Departures.UNKNOWN || (departures.cause() == Cause.OWN_CALL && family != null)) {
            return null;
        }
        return new Deadlock(condition, stall, peer, departures.cause());
    }

    private boolean usesThreads() {
        return program.announcesThreads() || lock.isShared();
    }

    /** One that has not called MPI yet may serve the rank's own wait, whatever the thread level. */
    private boolean couldAThreadEnd(Deadlock deadlock) {
        return switch (deadlock.cause()) {
            case PEER_FINALIZED, LOCK_HOLDER_FINALIZED ->
                usesThreads() && hasFrameOf(siteOf(deadlock).getStackTrace(), program.requestClassName());
            case OTHERS_FINALIZED, PEER_HELD_BACK -> usesThreads();
            case OWN_MESSAGE, OWN_CALL -> true;
        };
    }

    /** A long wait for another of the rank's threads is no reason for a warning. */
    private boolean isUnusual(Deadlock deadlock) {
        return deadlock.cause() != Cause.OWN_CALL && (deadlock.cause() != Cause.OWN_MESSAGE || !usesThreads());
    }

    /** {@return null if a thread could still run; else something that changes when any does} A tool has threads too. */
    private @Nullable Object pictureIfAllAreBlocked(List<Stall> stalls) {
        if (program.hasTools()) {
            return null;
        }
        OptionalLong stamp =
                BlockedThreads.stamp(family, stalls.stream().map(Stall::thread).collect(Collectors.toSet()));
        return stamp.isPresent() ? List.of(stamp, stalls) : null;
    }

    private static boolean hasFrameOf(StackTraceElement[] stack, String className) {
        return Arrays.stream(stack).anyMatch(frame -> frame.getClassName().equals(className));
    }

    private void end(Deadlock deadlock) {
        closing.abortForWaitOn(
                deadlock.peer(),
                "waits for " + awaited(deadlock) + ". That is a deadlock. " + remedy(deadlock),
                siteOf(deadlock));
    }

    private String awaited(Deadlock deadlock) {
        String finalized = " already called MPI.Finalize";
        return switch (deadlock.cause()) {
                    case PEER_FINALIZED, OTHERS_FINALIZED ->
                        deadlock.peer() == Messenger.ANY
                                ? "any rank, but all others that could send have" + finalized
                                : nameOf(deadlock.peer()) + ", which has" + finalized;
                    case LOCK_HOLDER_FINALIZED ->
                        "a window's lock that is held by " + nameOf(deadlock.peer()) + ", which has" + finalized;
                    case PEER_HELD_BACK ->
                        (deadlock.peer() == Messenger.ANY ? "a rank" : nameOf(deadlock.peer()))
                                + ", whose messages wait behind as many unreceived ones as pml_unexpected_limit allows";
                    case OWN_MESSAGE, OWN_CALL -> "itself";
                }
                + (deadlock.stall() == null ? ", in a request's future" : "");
    }

    private String nameOf(int peer) {
        if (peer < jobSize) {
            return "rank " + peer;
        }
        Directory.Name name = directory.name(peer);
        return "rank " + name.rank() + " of a connected job (" + name.job() + ")";
    }

    private static String remedy(Deadlock deadlock) {
        return switch (deadlock.cause()) {
            case PEER_FINALIZED, OTHERS_FINALIZED ->
                "Before Finalize, a rank must make every call that others wait for.";
            case LOCK_HOLDER_FINALIZED ->
                "Before Finalize, a rank must unlock what it has locked, and free the window.";
            case PEER_HELD_BACK -> "Receive those first, or raise that limit by 256 bytes for each further message.";
            case OWN_MESSAGE -> "Start one of the send and the receive with iSend or iRecv, or use sendRecv.";
            case OWN_CALL -> "Mark every partition ready, or complete the generalised request, before waiting for it.";
        };
    }

    private Throwable siteOf(Deadlock deadlock) {
        Stall stall = deadlock.stall();
        Stream<StackTraceElement> frames = stall == null
                ? framesOfAJoin()
                : Arrays.stream(stall.thread().getStackTrace())
                        .dropWhile(frame -> !frame.getMethodName().equals("await"))
                        .dropWhile(frame -> frame.getClassName().startsWith("dev.verba.engine."));
        Throwable site = new Throwable();
        site.setStackTrace(frames.toArray(StackTraceElement[]::new));
        return site;
    }

    /** A future does not keep where it was made, which would cost more than its message. So show who waits for one. */
    private Stream<StackTraceElement> framesOfAJoin() {
        String future = CompletableFuture.class.getName();
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(thread ->
                        family == null || family.parentOf(thread.getKey().getThreadGroup()))
                .filter(thread -> !thread.getKey().getName().startsWith("verba-"))
                .filter(thread -> hasFrameOf(thread.getValue(), future + "$Signaller"))
                .limit(1)
                .flatMap(thread -> Arrays.stream(thread.getValue()))
                .dropWhile(frame -> !frame.getClassName().equals(future));
    }
}
