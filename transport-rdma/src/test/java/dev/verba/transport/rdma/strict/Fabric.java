package dev.verba.transport.rdma.strict;

import dev.verba.transport.rdma.verbs.VerbsException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A network of make-believe cards that refuse what real ones refuse and SoftRoCE forgives. They answer a mistake as a
 * card would, and also note it here. Everything is guarded by this object's lock.
 */
public final class Fabric {
    final Map<Integer, StrictQueuePair> queuePairs = new LinkedHashMap<>();
    private final List<String> mistakes = new ArrayList<>();
    private int lastNumber = 100;
    private boolean paused;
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

    /** Makes the switches drop longer packets. */
    public void dropPacketsOver(int payloadBytes) {
        largestPayloadBytes = payloadBytes;
    }

    boolean carries(int payloadBytes) {
        return payloadBytes <= largestPayloadBytes;
    }

    int nextNumber() {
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
        if (!paused) {
            queuePairs.values().forEach(StrictQueuePair::run);
        }
    }
}
