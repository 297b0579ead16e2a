package dev.verba.tests.contract;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.LinkFailure;
import dev.verba.engine.transport.Network;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/** One rank of a {@link Job}. Each frame's contents follow from its ends and its number, and are checked on arrival. */
final class Rank implements FrameSink {
    private static final int YIELDS_BEFORE_SLEEP = 50;
    private static final long SLEEP_NANOS = 100_000;

    final int id;
    final Network network;

    /** Runs inside the sink, given the sender. */
    IntConsumer onArrival = _ -> {};

    private final Job job;
    private final Diagnostics diagnostics;
    private final int[] sent;
    private final List<List<Integer>> receivedSizes = new ArrayList<>();
    private int meetings;
    private int deliveries;
    private boolean inSink;

    Rank(Job job, int id, Network network, Diagnostics diagnostics) {
        this.job = job;
        this.id = id;
        this.network = network;
        this.diagnostics = diagnostics;
        this.sent = new int[job.size];
        for (int peer = 0; peer < job.size; peer++) {
            receivedSizes.add(new ArrayList<>());
        }
    }

    Link link(int peer) {
        pollUntil(() -> network.link(peer) != null);
        Link link = network.link(peer);
        assertTrue((peer == id ? "self" : job.transport).contains(link.transportName()), link.transportName());
        return link;
    }

    boolean trySend(int peer, int bytes) {
        Link link = network.link(peer);
        long address = link == null ? Link.FULL : link.claim(bytes);
        if (address == Link.FULL) {
            return false;
        }
        Noise.write(seed(id, peer, sent[peer]++), address, bytes);
        link.commit();
        return true;
    }

    /** Claims a frame, spoils it, and leaves it. */
    void abandon(int peer, int bytes) {
        Noise.write(-1, claim(peer, bytes), bytes);
    }

    /** Claims a frame, and fills and commits it only after the pause. */
    void sendSlowly(int peer, int bytes, Runnable pause) {
        Link link = link(peer);
        long address = claim(peer, bytes);
        pause.run();
        Noise.write(seed(id, peer, sent[peer]++), address, bytes);
        link.commit();
    }

    private long claim(int peer, int bytes) {
        Link link = link(peer);
        long[] address = new long[1];
        pollUntil(() -> (address[0] = link.claim(bytes)) != Link.FULL);
        return address[0];
    }

    void send(int peer, int bytes) {
        pollUntil(() -> trySend(peer, bytes));
    }

    int sent(int peer) {
        return sent[peer];
    }

    /** {@return the sizes of the frames that have come from a peer, in order} */
    List<Integer> received(int peer) {
        return receivedSizes.get(peer);
    }

    void awaitFrames(int peer, int count) {
        pollUntil(() -> received(peer).size() >= count);
    }

    @Override
    public void onFrame(int peer, long address, int bytes) {
        assertFalse(inSink, "a frame was delivered inside the sink");
        inSink = true;
        long seed = seed(peer, id, received(peer).size());
        Noise.check(seed, address, bytes);
        received(peer).add(bytes);
        deliveries++;
        int sentBefore = sent[peer];
        try {
            onArrival.accept(peer);
        } finally {
            inSink = false;
        }
        if (sent[peer] != sentBefore) {
            Noise.check(seed, address, bytes); // Sending must leave the frame intact.
        }
    }

    @Override
    public void onLinkFailure(int peer, LinkFailure failure) {
        throw new AssertionError("the link to rank " + peer + " failed: " + failure.reason());
    }

    private long seed(int from, int to, int number) {
        return ((long) number * job.size + from) * job.size + to;
    }

    int poll() {
        int before = deliveries;
        int work = network.poll(this);
        assertFalse(work <= 0 && deliveries > before, "a poll that delivered frames reported no work");
        return work;
    }

    void pollUntil(BooleanSupplier done) {
        for (int idle = 0; !done.getAsBoolean(); ) {
            if (poll() > 0) {
                idle = 0;
            } else {
                rest(idle++);
            }
        }
    }

    /** Waits without a call to the transport. */
    void waitUntil(BooleanSupplier done) {
        for (int idle = 0; !done.getAsBoolean(); idle++) {
            rest(idle);
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // There are more ranks than cores.
    private void rest(int idle) {
        job.checkRunning();
        if (idle < YIELDS_BEFORE_SLEEP) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(SLEEP_NANOS * job.size);
        }
    }

    /** Polls until every rank has come here. */
    void meet() {
        int everyone = ++meetings * job.size;
        job.arrivals.incrementAndGet();
        pollUntil(() -> job.arrivals.get() >= everyone);
    }

    void tell(String name, long value) {
        job.board.put(name, value);
    }

    boolean isTold(String name) {
        return job.board.containsKey(name);
    }

    /** Polls until some rank has told this. */
    long learn(String name) {
        pollUntil(() -> isTold(name));
        return job.board.get(name);
    }

    /** Prints lines such as {@code counter tcp 0 tcp_frames_sent 12}: transport, rank, name and value. */
    void printCounters() {
        diagnostics
                .counters()
                .forEach((name, value) ->
                        System.out.println("counter " + job.transport + " " + id + " " + name + " " + value));
    }
}
