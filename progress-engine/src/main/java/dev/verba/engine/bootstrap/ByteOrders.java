package dev.verba.engine.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Refuses a job whose hosts differ in byte order, since data travels as it lies in memory. The first rank of each host
 * publishes its order, and every rank compares its own with rank 0's.
 */
public final class ByteOrders {
    private static final String KEY = "order";

    private ByteOrders() {}

    /** {@return whether there is anything to check} */
    public static boolean spansHosts(Bootstrap job) {
        return job.hostRanks().length < job.size();
    }

    /** A fence must follow. */
    public static void publish(Bootstrap job, ByteOrder order, String host) {
        if (leadsHost(job)) {
            job.put(KEY, (describe(order) + " " + host).getBytes(UTF_8));
        }
    }

    /** Ends the job if this rank's order is not that of rank 0. */
    public static void verify(Bootstrap job, ByteOrder order) {
        if (orderAndHost(Objects.requireNonNull(job.get(0, KEY)))[0].equals(describe(order))) {
            return;
        }
        if (leadsHost(job)) {
            job.abort(
                    1,
                    "[verba] rank " + job.rank() + ": the job's hosts differ in byte order (" + hostsByOrder(job)
                            + "). Run it on hosts of one order.");
        }
        // The host's first rank never comes, so this waits for its abort.
        job.fence();
    }

    private static String hostsByOrder(Bootstrap job) {
        Map<String, Set<String>> hosts = new TreeMap<>();
        Set<Integer> seen = new HashSet<>();
        for (int rank = 0; rank < job.size(); rank++) {
            byte[] published = seen.add(job.hostOf(rank)) ? job.get(rank, KEY) : null;
            if (published != null) {
                String[] words = orderAndHost(published);
                hosts.computeIfAbsent(words[0], _ -> new TreeSet<>()).add(words[1]);
            }
        }
        StringJoiner text = new StringJoiner("; ");
        hosts.forEach((order, names) -> text.add(order + ": " + String.join(", ", names)));
        return text.toString();
    }

    private static boolean leadsHost(Bootstrap job) {
        return job.hostRanks()[0] == job.rank();
    }

    private static String describe(ByteOrder order) {
        return order.equals(ByteOrder.BIG_ENDIAN) ? "big-endian" : "little-endian";
    }

    private static String[] orderAndHost(byte[] published) {
        return new String(published, UTF_8).split(" ", 2);
    }
}
