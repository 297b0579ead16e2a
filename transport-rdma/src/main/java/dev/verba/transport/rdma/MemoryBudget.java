package dev.verba.transport.rdma;

import dev.verba.engine.os.Platform;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.LinkLimits;
import dev.verba.engine.transport.TransportUnavailableException;
import dev.verba.transport.rdma.verbs.Verbs;
import dev.verba.transport.rdma.verbs.VerbsException;

/**
 * How a rank spends what it may pin: up to a quarter each on receives and on sends, and three eighths on user memory.
 * The last eighth is for the device's queues, which it pins too.
 *
 * @param frameBytes the size of every receive buffer and every slab; a power of two
 * @param sharedReceives how many receive buffers there are at first; links bring more
 * @param userBytes the most user memory that is registered at once, in use or cached
 */
record MemoryBudget(
        long limitBytes, int frameBytes, int sharedReceives, int mostSharedReceives, int slabs, long userBytes) {
    private static final int USUAL_FRAME_BYTES = 32 << 10;
    private static final int FEWEST_BUFFERS = 8;
    private static final int FIRST_RECEIVES = 256;
    private static final int MOST_RECEIVES = 3072;
    private static final int SHALLOWEST_SEND_QUEUE = 16;
    private static final int DEEPEST_SEND_QUEUE = 128;

    /** A request with its inline data and its completion, in queues that the device rounds up to powers of two. */
    private static final int BYTES_PER_SEND_SLOT = 640;

    private static final int INBOX_BYTES =
            Math.ceilDiv(CreditLine.INBOX_BYTES, Platform.PAGE_BYTES) * Platform.PAGE_BYTES;

    static final String REMEDY = "raise it with \"ulimit -l unlimited\", with memlock in"
            + " /etc/security/limits.conf, or with LimitMEMLOCK for the service that starts ranks";

    static MemoryBudget within(long limitBytes, Params params) throws TransportUnavailableException {
        long eagerFrameBytes = params.get(RdmaParams.EAGER_LIMIT) + LinkLimits.HEADER_BYTES;
        int frameBytes = (int) Math.max(USUAL_FRAME_BYTES, Long.highestOneBit(2 * eagerFrameBytes - 1));
        long quarterFrames = limitBytes / 4 / frameBytes;
        if (quarterFrames < FEWEST_BUFFERS) {
            throw TransportUnavailableException.broken(describe(limitBytes) + " and RDMA needs "
                    + 4L * FEWEST_BUFFERS * frameBytes / 1024 + " KiB; " + REMEDY);
        }
        long wantedSlabs = Math.max(2, params.get(RdmaParams.POOL_SIZE) / frameBytes);
        return new MemoryBudget(
                limitBytes,
                frameBytes,
                (int) Math.min(quarterFrames, FIRST_RECEIVES),
                (int) Math.min(quarterFrames, MOST_RECEIVES),
                (int) Math.min(quarterFrames, wantedSlabs),
                limitBytes / 8 * 3);
    }

    /** {@return the budget of each of so many cards} Every card's registrations count, even of the same pages. */
    MemoryBudget sharedAmong(int cards, Params params) throws TransportUnavailableException {
        return limitBytes == Verbs.UNLIMITED ? this : within(limitBytes / cards, params);
    }

    /** {@return a power of two, which is smaller where this many peers' queues would not fit their share} */
    int sendDepth(int peers) {
        long slots = (limitBytes / 8 / peers - INBOX_BYTES) / BYTES_PER_SEND_SLOT;
        return Integer.highestOneBit(Math.clamp(slots, SHALLOWEST_SEND_QUEUE, DEEPEST_SEND_QUEUE));
    }

    String describe() {
        return describe(limitBytes);
    }

    /** {@return why a call that pins memory failed, with the limit if that could be the cause} */
    String explain(VerbsException e) {
        return e.mayBeLockedMemoryLimit() && limitBytes != Verbs.UNLIMITED
                ? e.getMessage() + "; " + describe() + ", so " + REMEDY
                : String.valueOf(e.getMessage());
    }

    static String describe(long limitBytes) {
        return "the locked-memory limit is "
                + (limitBytes == Verbs.UNLIMITED ? "unlimited" : limitBytes / 1024 + " KiB");
    }
}
