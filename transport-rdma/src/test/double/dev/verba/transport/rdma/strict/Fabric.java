package dev.verba.transport.rdma.strict;

import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/**
 * A network of make-believe cards that refuse what real ones refuse and SoftRoCE forgives. They answer a mistake as a
 * card would, and also note it here. Everything is guarded by this object's lock.
 */
public final class Fabric {
    final Map<Integer, StrictQueuePair> queuePairs = new LinkedHashMap<>();
    /** Those that have requests waiting. */
    final Set<StrictQueuePair> busy = new LinkedHashSet<>();

    /** While set, a write lands from its end backwards, and stops before its first byte. */
    boolean tearing;

    boolean placingLate;

    /** Whether a send may count on its card to try again until there is a receive. */
    boolean toleratesRetries;

    /** Null while time does not matter. */
    Clock clock;

    /** The only traffic class and service level that the switches keep lossless, or -1 for all. */
    volatile int losslessClass = -1;

    volatile int losslessLevel = -1;

    private final List<String> mistakes = new ArrayList<>();
    private int lastNumber = 100;
    private boolean paused;
    private SplittableRandom lag;
    private volatile int largestPayloadBytes = Integer.MAX_VALUE;

    public synchronized Host addHost(Profile profile) {
        Host host = new Host(this);
        host.addAdapter("mlx5_0", profile);
        return host;
    }

    /** {@return the mistakes made since the last call} */
    public synchronized List<String> takeMistakes() {
        List<String> taken = List.copyOf(mistakes);
        mistakes.clear();
        return taken;
    }

    /** While paused, requests stay in their queues and their memory is not yet read. */
    public synchronized void pause(boolean pause) {
        paused = pause;
        run();
    }

    /** From now on a request waits for a random number of polls, by anyone, so its memory is read or written late. */
    public synchronized Fabric lagging(long seed) {
        lag = new SplittableRandom(seed);
        return this;
    }

    public synchronized void tearWrites(boolean tear) {
        tearing = tear;
        run();
    }

    /** From now on an acknowledged write reaches memory only when a send or a read follows on its queue pair, or that stops. A single byte is not held back. */
    public synchronized Fabric placingWritesLate() {
        placingLate = true;
        return this;
    }

    public synchronized void tolerateRetries() {
        toleratesRetries = true;
    }

    void charge(Host host) {
        if (clock != null) {
            clock.charge(host);
        }
    }

    public void keepLosslessOnly(int trafficClass, int serviceLevel) {
        losslessClass = trafficClass;
        losslessLevel = serviceLevel;
    }

    /** Makes the switches drop longer packets. */
    public void dropPacketsOver(int payloadBytes) {
        largestPayloadBytes = payloadBytes;
    }

    boolean carries(int payloadBytes) {
        return payloadBytes <= largestPayloadBytes;
    }

    synchronized int nextNumber() {
        return ++lastNumber;
    }

    void note(String mistake) {
        mistakes.add(mistake);
    }

    void require(boolean condition, String call, String mistake) throws VerbsException {
        if (!condition) {
            note(mistake);
            throw new VerbsException(call, 22, "Invalid argument");
        }
    }

    void run() {
        if (clock == null) { // Otherwise each request has its time.
            advance(queuePair -> lag == null || queuePair.isNew());
        }
    }

    void onPoll() {
        if (lag != null) {
            advance(_ -> lag.nextInt(3) == 0);
        }
    }

    private void advance(Predicate<StrictQueuePair> due) {
        if (!paused && !busy.isEmpty()) {
            List.copyOf(busy).stream().filter(due).forEach(StrictQueuePair::run);
        }
    }
}
