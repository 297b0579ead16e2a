package dev.verba.tests.contract;

import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.select.SelectedNetwork;
import dev.verba.transport.rdma.strict.Profile;
import dev.verba.transport.rdma.strict.Rack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Runs one body on several ranks, as threads, over one transport. System properties {@code mca.NAME} apply. */
final class Job {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    interface Body {
        void run(Rank rank) throws Exception;
    }

    final String transport;
    final int size;
    final AtomicInteger arrivals = new AtomicInteger();

    /** What ranks tell each other outside the transport. */
    final Map<String, Long> board = new ConcurrentHashMap<>();

    private final ThreadJob threads;
    private final Rack rack;
    private final AtomicReference<AssertionError> firstFailure = new AtomicReference<>();
    private final long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();

    private Job(String transport, int size, Rack rack) {
        this.transport = transport;
        this.size = size;
        this.rack = rack;
        this.threads = new ThreadJob(size);
    }

    /** The transport is one that {@code btl} knows, or the name of a {@link Profile} for RDMA on the strict double. */
    static void run(String transport, int size, Body body) throws InterruptedException {
        if (Stream.of(Profile.values()).map(Profile::name).noneMatch(transport::equals)) {
            run(new Job(transport, size, null), body);
        } else {
            Rack rack = new Rack(Profile.valueOf(transport), size, 1);
            run(new Job("rdma", size, rack), body);
            rack.assertNoMistakeAndNoLeak();
        }
    }

    /** Runs on cards that may fail, so TCP is allowed too. */
    static void runOrFallBack(Rack rack, int size, Body body) throws InterruptedException {
        run(new Job("rdma,tcp", size, rack), body);
    }

    private static void run(Job job, Body body) throws InterruptedException {
        List<Thread> ranks = new ArrayList<>();
        for (int rank = 0; rank < job.size; rank++) {
            int id = rank;
            ranks.add(Thread.ofPlatform().daemon().name("rank-" + id).start(() -> job.runRank(id, body)));
        }
        for (Thread rank : ranks) {
            rank.join();
        }
        if (job.firstFailure.get() != null) {
            throw job.firstFailure.get();
        }
    }

    private void runRank(int id, Body body) {
        Diagnostics diagnostics = new Diagnostics(id, rack == null ? System.err::println : _ -> {});
        TransportContext context = new TransportContext(threads.bootstrap(id), params(), diagnostics);
        try (SelectedNetwork network =
                rack == null ? SelectedNetwork.open(context) : SelectedNetwork.open(context, rack.providers(id))) {
            try {
                Rank rank = new Rank(this, id, network, diagnostics);
                body.run(rank);
                rank.meet();
                threads.bootstrap(id).fence();
            } catch (Exception | Error e) {
                fail(id, e); // Before the close, which would fail the others too.
            }
        } catch (RuntimeException | Error e) {
            fail(id, e);
        }
    }

    private void fail(int id, Throwable cause) {
        firstFailure.compareAndSet(null, new AssertionError("rank " + id + " over " + transport + ": " + cause, cause));
        try {
            threads.bootstrap(id).abort(1, "rank " + id + " failed");
        } catch (JobAbortedError _) {
            // This thread is ending anyway.
        }
    }

    private Params params() {
        Map<String, String> values = new HashMap<>();
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("mca.")) {
                values.put(name.substring("mca.".length()), System.getProperty(name));
            }
        }
        values.put("btl", "self," + transport);
        if (transport.contains(",")) {
            values.put("btl_rdma_timeout", "8"); // The shortest wait for a path.
        }
        return Params.of(values);
    }

    void checkRunning() {
        threads.checkRunning();
        if (System.nanoTime() - deadlineNanos > 0) {
            throw new AssertionError("still waiting after " + PATIENCE);
        }
    }
}
