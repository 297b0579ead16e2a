package dev.verba.transport.rdma;

import dev.verba.transport.rdma.verbs.CompletionQueue;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.Arrays;

/**
 * A rank's completion queues. One that overruns is lost, and when a link fails even its unsignalled requests complete,
 * so each link reserves room for everything that it can have posted. When a queue is fully booked, the next is twice
 * as large: most jobs poll one queue, and the largest a few.
 */
final class CompletionQueues implements AutoCloseable {
    private final Device device;
    private final int maxEntries;
    private final int sharedReceives;
    private int linksInNextQueue;
    private int unreservedEntries;

    /** Replaced by threads that make links; read by the one that polls. */
    @SuppressWarnings("VolatileArrayField") // An array is never changed once it is here.
    private volatile Reader[] readers = {};

    /** A queue, and how far its last batch has been handled, so that nothing is lost if a callback throws. */
    static final class Reader {
        final CompletionQueue queue;
        int next;
        int count;

        Reader(CompletionQueue queue) {
            this.queue = queue;
        }
    }

    CompletionQueues(Device device, int maxEntries, int sharedReceives, int linksInFirstQueue) {
        this.device = device;
        this.maxEntries = maxEntries;
        this.sharedReceives = sharedReceives;
        linksInNextQueue = linksInFirstQueue;
    }

    /** {@return a queue that has room for this many more completions} */
    synchronized CompletionQueue reserve(int entries) throws VerbsException {
        Reader[] known = readers;
        if (entries > unreservedEntries) {
            int size = (int) Math.min(maxEntries, sharedReceives + (long) linksInNextQueue * entries);
            known = Arrays.copyOf(known, known.length + 1);
            known[known.length - 1] = new Reader(device.createCompletionQueue(size));
            readers = known;
            unreservedEntries = size - sharedReceives;
            linksInNextQueue = Math.min(maxEntries, 2 * linksInNextQueue);
        }
        unreservedEntries -= entries;
        return known[known.length - 1].queue;
    }

    Reader[] readers() {
        return readers;
    }

    @Override
    public synchronized void close() {
        Reader[] known = readers;
        readers = new Reader[0];
        for (Reader reader : known) {
            reader.queue.close();
        }
    }
}
