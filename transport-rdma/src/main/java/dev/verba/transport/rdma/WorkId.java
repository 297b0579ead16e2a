package dev.verba.transport.rdma;

/**
 * The id of a work request, which is all that a failed completion says about it.
 *
 * <pre>
 *  63        62 ... 32    31 ... 0
 * [receive] [link's id] [a receive's buffer, or a send's sequence number]
 * </pre>
 */
final class WorkId {
    /** The link of a shared receive, and of the write that proves a path. */
    static final int NO_LINK = 0;

    private WorkId() {}

    static long ofSend(int link, int sequence) {
        return (long) link << 32 | Integer.toUnsignedLong(sequence);
    }

    static long ofReceive(int link, int buffer) {
        return Long.MIN_VALUE | ofSend(link, buffer);
    }

    static boolean isReceive(long id) {
        return id < 0;
    }

    static int link(long id) {
        return (int) (id >>> 32) & Integer.MAX_VALUE;
    }

    static int index(long id) {
        return (int) id;
    }
}
