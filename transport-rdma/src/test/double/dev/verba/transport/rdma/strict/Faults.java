package dev.verba.transport.rdma.strict;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Counts a host's verbs calls by name, and makes a chosen one fail. */
public final class Faults {
    /** Stands for a posted request that the card ends with an error. */
    public static final String COMPLETION = "completion";

    /** Stands for the cable's being cut as a request leaves, which is then lost. */
    public static final String CUT_BEFORE = "cut before a request";

    /** The same just after a request has been carried out, so that only its acknowledgement is lost. */
    public static final String CUT_AFTER = "cut after a request";

    static final int EIO = 5;

    /** One call that is to fail: that which follows {@code earlier} others of its name. */
    public record Fault(String call, int earlier) {}

    private final Map<String, Integer> counts = new TreeMap<>();
    private Fault planned;
    private boolean struck;

    public synchronized void plan(Fault fault) {
        planned = fault;
        struck = false;
    }

    public synchronized void failNext(String call) {
        plan(new Fault(call, counts.getOrDefault(call, 0)));
    }

    public synchronized boolean haveStruck() {
        return struck;
    }

    /** {@return the counts so far} */
    public synchronized Map<String, Integer> counts() {
        return new TreeMap<>(counts);
    }

    /** {@return a fault for each call made so far, or for this many of each name, spread from the first to the last} */
    public List<Fault> spread(int mostOfOneName) {
        return counts().entrySet().stream()
                .flatMap(call -> IntStream.range(0, mostOfOneName)
                        .map(step -> (int) ((call.getValue() - 1L) * step / (mostOfOneName - 1)))
                        .distinct()
                        .mapToObj(earlier -> new Fault(call.getKey(), earlier)))
                .toList();
    }

    /** Counts a call, and says whether it fails. */
    synchronized boolean strike(String call) {
        boolean strikes = new Fault(call, counts.merge(call, 1, Integer::sum) - 1).equals(planned);
        struck |= strikes;
        return strikes;
    }
}
