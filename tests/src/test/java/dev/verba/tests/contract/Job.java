package dev.verba.tests.contract;

import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.select.SelectedNetwork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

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
    private final AtomicReference<AssertionError> firstFailure = new AtomicReference<>();
    private final long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();

    private Job(String transport, int size) {
        this.transport = transport;
        this.size = size;
        this.threads = new ThreadJob(size);
    }

    static void run(String transport, int size, Body body) throws InterruptedException {
        Job job = new Job(transport, size);
        List<Thread> ranks = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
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
        Diagnostics diagnostics = new Diagnostics(id, System.err::println);
        try (SelectedNetwork network =
                SelectedNetwork.open(new TransportContext(threads.bootstrap(id), params(), diagnostics))) {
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
        return Params.of(values);
    }

    void checkRunning() {
        threads.checkRunning();
        if (System.nanoTime() - deadlineNanos > 0) {
            throw new AssertionError("still waiting after " + PATIENCE);
        }
    }
}
