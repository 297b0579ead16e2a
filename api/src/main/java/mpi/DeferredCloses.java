package mpi;

import java.util.ArrayList;
import java.util.List;

/**
 * Handles whose {@code try} blocks an exception has left. Freeing a window or a file waits for the other ranks, which may
 * never come, so it is put off until the thread's next MPI call. That call comes only if the exception has been caught.
 * Handles further out wait their turn, so that freeing them is not taken for that call. Thread-safe.
 */
final class DeferredCloses {
    private record Entry(Thread thread, Freeable handle) {}

    private final List<Entry> entries = new ArrayList<>();
    private volatile boolean any;

    /** Frees a handle whose freeing waits for nobody, unless it must wait its turn. */
    static void close(Freeable handle) {
        LocalRank rank = RankSlot.current().rank();
        if (rank != null && rank.deferredCloses.any) {
            rank.deferredCloses.closeCollective(handle);
        } else {
            handle.free();
        }
    }

    void closeCollective(Freeable handle) {
        if (!ThrowingCode.isClosing()) {
            handle.free();
        } else if (!has(handle)) {
            add(handle);
        }
    }

    private synchronized void add(Freeable handle) {
        entries.add(new Entry(Thread.currentThread(), handle));
        any = true;
    }

    boolean hasAny() {
        return any;
    }

    synchronized boolean has(Freeable handle) {
        return entries.stream().anyMatch(entry -> entry.handle().equals(handle));
    }

    /** Frees the calling thread's handles, outside the engine. */
    void runOwn(LocalRank rank) {
        free(take(true), rank);
    }

    /** Frees every thread's handles, unless Finalize is itself on an exception's way, in a {@code finally} block. */
    void settleForFinalize(LocalRank rank) {
        List<Entry> all = take(false);
        if (!all.isEmpty() && !ThrowingCode.isRunning()) {
            free(all, rank);
        }
    }

    private synchronized List<Entry> take(boolean ownOnly) {
        List<Entry> taken = entries.stream()
                .filter(entry -> !ownOnly || entry.thread().equals(Thread.currentThread()))
                .toList();
        entries.removeAll(taken);
        any = !entries.isEmpty();
        return taken;
    }

    private static void free(List<Entry> taken, LocalRank rank) {
        for (Entry entry : taken) {
            try {
                entry.handle().free();
            } catch (MPIException e) {
                // Java would have added it to the block's exception. The call that is now running is not at fault.
                rank.engine.diagnostics().notice("Closing a handle after an exception failed: " + e.getMessage());
            }
        }
    }
}
