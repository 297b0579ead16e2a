package dev.verba.disni;

import com.ibm.disni.verbs.IbvQP;
import dev.verba.engine.os.Errno;
import dev.verba.transport.rdma.verbs.RequestChain;
import java.io.IOException;

/**
 * One direction of a queue pair, and its lock. A prepared call is plain Java objects, which each execution writes into the
 * queue's one chain, so preparing is cheap and a call that is never freed leaks nothing.
 */
final class WorkQueue {
    final DisniQueuePair pair;

    private final String kind;
    private final RequestChain chain;
    private final int depth;
    private final int mostEntries;

    WorkQueue(DisniQueuePair pair, String kind, RequestChain chain, int depth, int mostEntries) {
        this.pair = pair;
        this.kind = kind;
        this.chain = chain;
        this.depth = depth;
        this.mostEntries = mostEntries;
    }

    /** Makes sure that posting these will allocate nothing. */
    synchronized void prepare(DisniWorkRequest[] requests) throws IOException {
        pair.checkOpen();
        int entries = 0;
        for (DisniWorkRequest request : requests) {
            if (request.entryCount > mostEntries) {
                throw new IOException("A " + kind + " request has " + request.entryCount
                        + " scatter entries, but the queue pair was made for " + mostEntries + ".");
            }
            entries += request.entryCount;
        }
        chain.reserve(requests.length, entries);
    }

    synchronized void post(DisniWorkRequest[] requests) throws IOException {
        pair.checkOpen();
        chain.clear();
        for (DisniWorkRequest request : requests) {
            request.appendTo(chain);
        }
        int errno = requests.length == 0 ? 0 : Math.abs(chain.post());
        if (errno != 0) {
            int posted = chain.posted();
            throw new IOException("Cannot post " + kind + " request " + (posted + 1) + " of " + requests.length + ": "
                    + pair.domain.device.manager.meaningOf(errno) + " (errno " + errno + ")." + explain(errno));
        }
    }

    private String explain(int errno) {
        if (errno == Errno.ENOMEM) {
            return " The queue is full: it holds " + depth + " requests, until their completions are polled.";
        }
        // Only for sends: asking takes their lock.
        return this == pair.sends && pair.getState() != IbvQP.IBV_QPS_RTS ? " The queue pair is not connected." : "";
    }
}
