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
    private volatile boolean anyReleased;

    /** Replaced by threads that make links; read by the one that polls. */
    @SuppressWarnings("VolatileArrayField") // An array is never changed once it is here.
    private volatile Reader[] readers = {};

    /** A queue, and how far its last batch has been handled, so that nothing is lost if a callback throws. */
    static final class Reader {
        final CompletionQueue queue;
        int next;
        int count;

        /** How often a poll has left the queue empty. */
        long timesEmptied;

        // Guarded by the lock of the enclosing object.
        private int unreservedEntries;
        private int releasedEntries;

        Reader(CompletionQueue queue) {
            this.queue = queue;
        }

        /** Takes the next batch once the last is handled. Returns how many completions wait, or less than 0 on a fault. */
        int refill() {
            if (next == count) {
                next = 0;
                count = queue.poll();
                timesEmptied += count < CompletionQueue.BATCH ? 1 : 0;
            }
            return count - next;
        }
    }

    CompletionQueues(Device device, int maxEntries, int sharedReceives, int linksInFirstQueue) {
        this.device = device;
        this.maxEntries = maxEntries;
        this.sharedReceives = sharedReceives;
        linksInNextQueue = linksInFirstQueue;
    }

    /** {@return a queue that has room for this many more completions} */
    synchronized Reader reserve(int entries) throws VerbsException {
        Reader[] known = readers;
        for (Reader reader : known) {
            if (entries <= reader.unreservedEntries) {
                reader.unreservedEntries -= entries;
                return reader;
            }
        }
        int size = (int) Math.min(maxEntries, sharedReceives + (long) linksInNextQueue * entries);
        Reader added = new Reader(device.createCompletionQueue(size));
        added.unreservedEntries = size - sharedReceives - entries;
        known = Arrays.copyOf(known, known.length + 1);
        known[known.length - 1] = added;
        readers = known;
        linksInNextQueue = Math.min(maxEntries, 2 * linksInNextQueue);
        return added;
    }

    /** Gives up the room of a queue pair that has been destroyed. It may have left completions, so see {@link #reclaim}. */
    synchronized void release(Reader reader, int entries) {
        reader.releasedEntries += entries;
        anyReleased = true;
    }

    /** Makes released room usable again in each queue that is now empty. Only the thread that polls calls it. */
    void reclaim() {
        if (anyReleased) {
            reclaimWhereEmpty();
        }
    }

    private synchronized void reclaimWhereEmpty() {
        anyReleased = false;
        for (Reader reader : readers) {
            if (reader.releasedEntries > 0 && reader.refill() == 0) {
                reader.unreservedEntries += reader.releasedEntries;
                reader.releasedEntries = 0;
            }
            anyReleased |= reader.releasedEntries > 0;
        }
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
