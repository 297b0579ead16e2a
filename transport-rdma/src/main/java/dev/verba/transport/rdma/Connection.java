package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.QueuePair;
import org.jspecify.annotations.Nullable;

/**
 * What the device holds for one of a link's queue pairs.
 *
 * @param id unique for the card's life, whereas a queue pair's number can be given out again
 * @param receives the link's own, or those that all links share; null where no frames come
 * @param window its share of those
 */
record Connection(
        int id,
        QueuePair queuePair,
        int number,
        int sendDepth,
        CompletionQueues.Reader reader,
        @Nullable ReceiveBuffers receives,
        ReceiveWindows.@Nullable Window window) {
    Connection receivingIn(ReceiveBuffers buffers, ReceiveWindows.Window share) {
        return new Connection(id, queuePair, number, sendDepth, reader, buffers, share);
    }
}
