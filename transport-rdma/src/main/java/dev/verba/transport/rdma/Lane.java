package dev.verba.transport.rdma;

import dev.verba.engine.transport.DirectAccess;

/** One of a link's queue pairs. The first carries the frames, and all share the long transfers. */
final class Lane {
    /** Older SoftRoCE never says that a stopped queue pair has taken its last shared receive. */
    private static final long LAST_RECEIVE_PATIENCE_NANOS = 2_000_000_000L;

    private static final long NOT_YET = Long.MAX_VALUE;

    /**
     * A queue pair whose path has been proved.
     *
     * @param rail which half of a key is for it
     * @param weight its part of a transfer, beside the other lanes'
     */
    record Proved(
            Card card,
            Connection connection,
            Teardown teardown,
            int rail,
            long weight,
            PinnedMemory inbox,
            Endpoint peer) {}

    private final RdmaLink link;
    private final Proved proved;
    private final Connection connection;
    private final SendQueue queue;
    private long releasedNanos;

    /** By this count of the completion queue's, all of this queue pair's receives have been handled. */
    private long drainedAt = NOT_YET;

    // As the last look for progress found them.
    private int retiredAtLook;
    private long timesEmptiedAtLook;
    private long looksWithoutProgress;

    Lane(RdmaLink link, Proved proved, int inlineBytes) {
        this.link = link;
        this.proved = proved;
        connection = proved.connection();
        queue = new SendQueue(
                connection.queuePair(),
                connection.id(),
                connection.sendDepth(),
                proved.card().sendBuffers(),
                inlineBytes);
    }

    RdmaLink link() {
        return link;
    }

    Card card() {
        return proved.card();
    }

    Connection connection() {
        return connection;
    }

    SendQueue queue() {
        return queue;
    }

    int rail() {
        return proved.rail();
    }

    long weight() {
        return proved.weight();
    }

    /** A request of the send queue has ended, well or not, and with it all before it. */
    void onSendCompleted(int sequence) {
        DirectAccess.Completion done = queue.retireThrough(sequence);
        link.credit().tellIfDue();
        link.directAccess().postPieces();
        if (done != null && !link.hasFailed()) {
            done.transferred();
        }
    }

    /** {@return at how many looks in a row the same request has been waiting for its completion} */
    long lookForProgress() {
        long timesEmptied = connection.reader().timesEmptied;
        if (link.hasFailed() || queue.isEmpty() || queue.retired() != retiredAtLook) {
            looksWithoutProgress = 0;
        } else if (!queue.awaitsCompletion()) {
            link.credit().tellSignalled(); // Unsignalled sends would stall unseen.
        } else if (timesEmptied != timesEmptiedAtLook) { // Otherwise the completion may only be unread.
            looksWithoutProgress++;
        }
        retiredAtLook = queue.retired();
        timesEmptiedAtLook = timesEmptied;
        return looksWithoutProgress;
    }

    long looksWithoutProgress() {
        return looksWithoutProgress;
    }

    void noteRelease(long nowNanos) {
        releasedNanos = nowNanos;
    }

    /** The card will complete no more receives for it. A poll comes only when the last batch has been handled, hence two. */
    void noteLastReceive() {
        drainedAt = Math.min(drainedAt, connection.reader().timesEmptied + 2);
    }

    /**
     * Destroys a released queue pair, unless it may have receives to complete. Destroying drops its completions, and their shared
     * buffers would never be posted again.
     */
    boolean tryDestroy(QueuePairs owner, long nowNanos) {
        if (nowNanos - releasedNanos > LAST_RECEIVE_PATIENCE_NANOS) {
            noteLastReceive();
        }
        boolean sharesReceives = connection.receives() != null && connection.receives() == card().sharedReceives();
        if (sharesReceives && connection.reader().timesEmptied < drainedAt) {
            return false;
        }
        card().links().remove(this);
        owner.finish(proved.teardown());
        queue.retireAll();
        return true;
    }
}
