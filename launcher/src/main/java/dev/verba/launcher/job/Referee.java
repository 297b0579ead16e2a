package dev.verba.launcher.job;

import dev.verba.engine.bootstrap.Exit;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Decides from a job's events when it is over, and whom to blame. */
final class Referee {
    private final int size;
    private final boolean awaited;
    private final IntFunction<String> whereabouts;
    private final BitSet joined = new BitSet();
    private final BitSet finished = new BitSet();
    private final BitSet exited = new BitSet();
    private final BitSet aborted = new BitSet();

    /** A rank that exited with 0 and never called Init, which is a fault only once another rank does call it. */
    private int absentee = -1;

    private int deaths;

    private Outcome onceAllHaveExited = Outcome.SUCCESS;

    Referee(int size) {
        this(size, false, _ -> "");
    }

    /**
     * The ranks of a spawned world must all call Init, since their parents wait for them.
     *
     * @param whereabouts gives what to add to a message that blames a rank
     */
    Referee(int size, boolean awaited, IntFunction<String> whereabouts) {
        this.whereabouts = whereabouts;
        this.size = size;
        this.awaited = awaited;
    }

    /** {@return whether this outcome is the ranks' own end, which is no reason to end other worlds} */
    boolean isOwnEnd(Outcome outcome) {
        return exited.cardinality() == size && outcome.equals(onceAllHaveExited);
    }

    /** {@return the job's outcome if this event ends it, else null} */
    @Nullable
    Outcome judge(Event event) {
        return switch (event) {
            case Event.Joined(int rank) -> {
                joined.set(rank);
                finished.clear(rank);
                yield missedInit();
            }
            case Event.Finished(int rank) -> {
                finished.set(rank);
                yield null;
            }
            case Event.Exited(int rank, int status) -> exited(rank, status);
            case Event.Died death -> died(death);
            case Event.Aborted(int rank, int status, String message) -> {
                aborted.set(rank);
                yield new Outcome(Exit.status(status), message);
            }
            case Event.Stopped stop -> Outcome.of(stop);
        };
    }

    /** {@return whether this is the death of a rank in mid-job, which others may notice and abort over} */
    boolean isSuddenDeath(Event event) {
        if (event instanceof Event.Stopped) {
            return true; // Its host was lost.
        }
        return event instanceof Event.Exited exit
                && joined.get(exit.rank())
                && !finished.get(exit.rank())
                && !aborted.get(exit.rank());
    }

    boolean hasSurvivor() {
        return deaths < size;
    }

    private @Nullable Outcome died(Event.Died death) {
        exited.set(death.rank());
        deaths++;
        return exited.cardinality() == size ? onceAllHaveExited : null;
    }

    /** {@return the one line that names a dead rank} */
    Outcome obituary(Event.Died death) {
        return blame(death.rank(), death.status(), death.cause() + ", and the job goes on without it.");
    }

    static boolean isSignal(int status) {
        return status > 128 && status <= 128 + 64;
    }

    private @Nullable Outcome exited(int rank, int status) {
        exited.set(rank);
        if (finished.get(rank)) {
            if (status != 0 && onceAllHaveExited.status() == 0) {
                onceAllHaveExited = blame(rank, status, describe(status) + " after MPI.Finalize.");
            }
        } else if (joined.get(rank)) {
            return status == 0
                    ? blame(rank, 1, "exited without calling MPI.Finalize, so the job was ended.")
                    : blame(rank, status, describe(status) + " before MPI.Finalize, so the job was ended.");
        } else if (status != 0) {
            return blame(rank, status, describe(status) + ", so the job was ended.");
        } else if (absentee < 0) {
            absentee = rank;
        }
        Outcome missed = missedInit();
        return missed == null && exited.cardinality() == size ? onceAllHaveExited : missed;
    }

    private @Nullable Outcome missedInit() {
        return absentee < 0 || (joined.isEmpty() && !awaited)
                ? null
                : blame(absentee, 1, "exited without calling MPI.Init, in which others wait, so the job was ended.");
    }

    private Outcome blame(int rank, int status, String cause) {
        return new Outcome(status, "[verba] rank " + rank + " " + cause + whereabouts.apply(rank));
    }

    /** Java, like a shell, reports death by a signal as the status 128 + its number. */
    static String describe(int status) {
        String signal = switch (status - 128) {
            case 1 -> "SIGHUP";
            case 2 -> "SIGINT";
            case 4 -> "SIGILL";
            case 6 -> "SIGABRT";
            case 8 -> "SIGFPE";
            case 9 -> "SIGKILL";
            case 11 -> "SIGSEGV";
            case 13 -> "SIGPIPE";
            case 15 -> "SIGTERM";
            default -> "";
        };
        return signal.isEmpty()
                ? "exited with status " + status
                : "was killed by signal " + (status - 128) + " (" + signal + ", status " + status + ")";
    }
}
