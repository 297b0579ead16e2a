package dev.verba.transport.rdma.verbs;

/** Where buffers wait for the peer's sends. */
public interface ReceiveQueue {
    /** {@return 0, or an errno} Allocates nothing. */
    int postReceive(long id, long address, int bytes, int localKey);

    /**
     * Posts as many buffers as there are ids, in one call. Another thread may be in {@link #postReceive} meanwhile.
     *
     * @return 0, or an errno
     */
    default int postReceives(long[] ids, long[] addresses, int bytes, int[] localKeys) {
        int errno = 0;
        for (int i = 0; i < ids.length && errno == 0; i++) {
            errno = postReceive(ids[i], addresses[i], bytes, localKeys[i]);
        }
        return errno;
    }
}
