package dev.verba.transport.rdma.verbs;

/**
 * {@code struct ibv_cq}, and the batch of completions that was last polled from it. Polling and reading allocate
 * nothing. A failed completion has only an id, a status and a queue pair.
 */
public interface CompletionQueue extends AutoCloseable {
    /** The most that one poll returns. */
    int BATCH = 16;

    /** {@return the size of the new batch, or a negative number if the queue is broken} */
    int poll();

    long id(int index);

    /** {@return an {@code IBV_WC_} status} */
    int status(int index);

    int queuePairNumber(int index);

    int receivedBytes(int index);

    /** {@return the status in words, with the vendor's code} */
    String describeStatus(int index);

    @Override
    void close();
}
