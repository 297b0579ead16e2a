package dev.verba.transport.rdma.strict;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.transport.TransportProvider;
import dev.verba.transport.rdma.RdmaProvider;
import dev.verba.transport.rdma.strict.Faults.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** A card for each rank of a job whose ranks are threads, on a fabric that lags. */
public final class Rack {
    /** A job on a rack's cards. It throws if the job ends early. */
    public interface Job {
        void run(Rack rack) throws Exception;
    }

    /** Every call that can fail, but for those that only some cards need. */
    private static final List<String> CALLS = List.of(
            "ibv_get_device_list",
            "ibv_open_device",
            "ibv_query_device",
            "ibv_query_port",
            "ibv_query_gid",
            "ibv_alloc_pd",
            "ibv_reg_mr",
            "ibv_create_cq",
            "ibv_create_qp",
            "ibv_modify_qp",
            "ibv_post_send",
            "ibv_poll_cq",
            Faults.COMPLETION);

    /** A job that finds no path does nothing for a second. */
    private static final int JOBS_AT_ONCE = 4;

    private final Fabric fabric;
    private final List<Host> hosts;
    private int cards = 1;

    public Rack(Profile profile, int ranks, long seed) {
        fabric = new Fabric().lagging(seed).placingWritesLate();
        hosts = Stream.generate(() -> fabric.addHost(profile)).limit(ranks).toList();
    }

    /** Gives every rank one more card, which is numbered after the others. */
    public Rack withCard(Profile profile, int gigabits) {
        hosts.forEach(host -> host.addAdapter("mlx5_" + cards, profile).at(gigabits, 10));
        cards++;
        return this;
    }

    /** {@return a clock for all of its ranks} */
    public Clock newClock() {
        return new Clock(fabric, hosts.size());
    }

    public Host host(int rank) {
        return hosts.get(rank);
    }

    /** {@return the installed transports, with this rank's card under {@code rdma}} */
    public List<TransportProvider> providers(int rank) {
        List<TransportProvider> providers = new ArrayList<>(List.of(new RdmaProvider(hosts.get(rank))));
        ServiceLoader.load(TransportProvider.class).forEach(providers::add);
        return providers;
    }

    /** Call when every rank has closed its transports. */
    public void assertNoMistakeAndNoLeak() {
        assertEquals(List.of(), fabric.takeMistakes());
        for (Host host : hosts) {
            assertEquals(List.of(), host.opened(Object.class));
            assertEquals(0, host.pinnedBytes());
        }
    }

    /**
     * Runs a job once to count the last rank's calls, and then again for the first, the middle and the last call of
     * each name, which fails. Each run must either succeed or end with a message that names the lost link.
     */
    public static void injectIntoEveryCall(Profile profile, int ranks, Job job) throws Exception {
        Rack healthy = new Rack(profile, ranks, 0);
        job.run(healthy);
        healthy.assertNoMistakeAndNoLeak();
        Set<String> struck = new TreeSet<>();
        try (ExecutorService threads = Executors.newFixedThreadPool(JOBS_AT_ONCE)) {
            List<Future<List<String>>> runs = healthy.hosts.getLast().faults.spread(3).stream()
                    .map(fault -> threads.submit(() -> new Rack(profile, ranks, fault.earlier()).runWith(fault, job)))
                    .toList();
            for (Future<List<String>> run : runs) {
                struck.addAll(run.get());
            }
        }
        assertTrue(struck.containsAll(CALLS), "only these failed: " + struck);
        assertTrue(struck.contains("ibv_post_recv") || struck.contains("ibv_post_srq_recv"), struck.toString());
    }

    /** {@return the call's name, unless this run made too few such calls for the fault to strike} */
    private List<String> runWith(Fault fault, Job job) {
        Faults faults = hosts.getLast().faults;
        faults.plan(fault);
        try {
            try {
                job.run(this);
            } catch (AssertionError e) {
                if (!faults.haveStruck()
                        || !String.valueOf(e.getMessage()).matches("(?s).*RDMA to rank \\d+ failed: \\w.*")) {
                    throw e;
                }
            }
            assertNoMistakeAndNoLeak();
        } catch (Exception | AssertionError e) {
            throw new AssertionError("with " + fault + ": " + e, e);
        }
        return faults.haveStruck() ? List.of(fault.call()) : List.of();
    }
}
