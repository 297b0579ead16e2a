package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.QueuePair;

/**
 * What the device holds for one link.
 *
 * @param id unique for the transport's life, whereas a queue pair's number can be given out again
 * @param receives the link's own, or those that all links share
 */
record Connection(int id, QueuePair queuePair, int number, int sendDepth, ReceiveBuffers receives) {}
