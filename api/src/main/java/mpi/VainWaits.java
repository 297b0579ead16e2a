package mpi;

import dev.verba.api.hook.ToolThread;
import dev.verba.engine.message.Condition;
import dev.verba.engine.message.Departures;
import dev.verba.engine.message.Messenger;
import dev.verba.engine.message.StallWatcher;
import java.util.Arrays;
import java.util.List;

/** Ends a job in which a rank waits for one that has reached Finalize. Where a thread could still help, it only warns. */
final class VainWaits implements StallWatcher {
    private final LocalRank rank;
    private boolean warned;

    VainWaits(LocalRank rank) {
        this.rank = rank;
    }

    @Override
    public void check(List<Stall> stalls, boolean everyWait) {
        stalls.forEach(stall -> stalled(stall.condition(), stall.thread()));
    }

    private void stalled(Condition condition, Thread waiter) {
        if (waiter instanceof ToolThread) {
            return;
        }
        int culprit = rank.messenger.departures().blame(condition);
        boolean threads =
                rank.threadLevel == MPI.THREAD_MULTIPLE || rank.engine.lock().isShared();
        boolean itself = culprit == rank.worldRank();
        if (culprit == Departures.UNKNOWN || (threads && (itself || culprit == Messenger.ANY))) {
            return;
        }
        String text = itself
                ? "waits for itself. Start one of the send and the receive with iSend or iRecv, or use sendRecv."
                : "waits for "
                        + (culprit == Messenger.ANY
                                ? "any rank, but all others have"
                                : "rank " + culprit + ", which has")
                        + " already called MPI.Finalize. Before Finalize, a rank must make every call that others wait for.";
        Throwable site = new Throwable();
        site.setStackTrace(Arrays.stream(waiter.getStackTrace())
                .dropWhile(frame -> !frame.getMethodName().equals("await"))
                .dropWhile(frame -> frame.getClassName().startsWith("dev.verba.engine."))
                .toArray(StackTraceElement[]::new));
        // Another thread may cancel a request, and one that has not called MPI yet may serve this rank's own message.
        boolean cancellable = threads
                && Arrays.stream(site.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Request.class.getName()));
        if (!cancellable && !itself) {
            rank.abort(MPI.ERR_OTHER, text, site);
        } else if (!warned) {
            warned = true;
            rank.warn(text, site);
        }
    }
}
