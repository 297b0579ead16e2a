package dev.verba.engine.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.ByteOrders;
import dev.verba.engine.bootstrap.JobIdentity;
import dev.verba.engine.bootstrap.ProcessMapping;
import dev.verba.engine.bootstrap.pmix.PmixBootstrap;
import dev.verba.engine.bootstrap.pmix.PmixServer;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.p2p.Closes.Evidence;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.BackoffIdlePolicy;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.select.FakeProvider;
import dev.verba.engine.transport.select.SelectedNetwork;
import java.io.ByteArrayInputStream;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Counts what 256 ranks on 64 hosts ask of their launcher, from joining to leaving, under each protocol. */
class StartUpGetsTest {
    private static final int RANKS = 256;
    private static final int PER_HOST = 4;
    private static final int CALLER = 5;
    private static final int CALLED = 200;

    enum Protocol {
        MPIEXEC,
        PMI_1,
        PMIX
    }

    private final JobIdentity identity = JobIdentity.random();
    private final Map<String, String> values = new ConcurrentHashMap<>();
    private final Phaser fence = new Phaser(RANKS);
    private final List<Launcher> launchers =
            IntStream.range(0, RANKS).mapToObj(Launcher::new).toList();
    private final AtomicInteger hostNamesRead = new AtomicInteger();

    @ParameterizedTest
    @EnumSource
    void aRankAsksOnlyAboutItsHostRankZeroAndThoseItCalls(Protocol protocol) throws Exception {
        values.put(ProcessMapping.KEY, "(vector,(0," + RANKS / PER_HOST + "," + PER_HOST + "))");
        List<Callable<Void>> ranks = launchers.stream()
                .<Callable<Void>>map(launcher -> () -> live(launcher.join(protocol)))
                .toList();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Void> rank : threads.invokeAll(ranks)) {
                rank.get();
            }
        }
        for (Launcher launcher : launchers) {
            int rank = launcher.rank;
            Set<Integer> expected = new TreeSet<>(rank == CALLER ? Set.of(0, CALLED) : Set.of(0));
            IntStream.range(0, RANKS)
                    .filter(other -> other != rank && other / PER_HOST == rank / PER_HOST)
                    .forEach(expected::add);
            assertEquals(expected, new TreeSet<>(launcher.asked), "rank " + rank);
            assertTrue(launcher.gets.get() <= 3 * PER_HOST, launcher.gets + " gets on rank " + rank);
            assertEquals(launcher.gets.get(), launcher.getsAtLastFence, "a get must not wait behind the last fence");
        }
        assertEquals(protocol == Protocol.PMIX ? RANKS : 0, hostNamesRead.get(), "once in the whole job");
    }

    /** Does what Init does, starts one link, and leaves at once. */
    private Void live(Bootstrap job) {
        try {
            TransportContext context = new TransportContext(
                    job, Params.of(Map.of("btl_tcp_if_include", "127.0.0.0/8")), new Diagnostics(job.rank(), _ -> {}));
            ByteOrders.publish(job, ByteOrder.nativeOrder(), "host");
            SelectedNetwork network =
                    SelectedNetwork.open(context, List.of(new FakeProvider("shm"), new FakeProvider("tcp")));
            ByteOrders.verify(job, ByteOrder.nativeOrder());
            assertEquals(CALLED / PER_HOST, job.hostOf(CALLED));
            if (job.rank() == CALLER) {
                Engine engine = new Engine(context, network, new BackoffIdlePolicy(false, System::nanoTime));
                try (var _ = engine.lock().enter()) {
                    network.link(CALLED);
                    engine.leave(engine.messenger().closes().begin(Evidence.UNATTAINABLE));
                }
            } else {
                job.fence();
                network.close();
            }
            return null;
        } catch (RuntimeException | Error e) {
            fence.forceTermination();
            throw e;
        }
    }

    /** One rank's launcher, which speaks both protocols. */
    private final class Launcher implements PmiLine, PmixServer {
        final int rank;
        final List<Integer> asked = new CopyOnWriteArrayList<>();
        final AtomicInteger gets = new AtomicInteger();
        volatile int getsAtLastFence;
        private ByteArrayInputStream answer;

        Launcher(int rank) {
            this.rank = rank;
        }

        Bootstrap join(Protocol protocol) {
            return protocol == Protocol.PMIX
                    ? new PmixBootstrap(this)
                    : PmiBootstrap.join(this, rank, RANKS, protocol == Protocol.MPIEXEC ? identity : null);
        }

        /** The key of what a rank has put begins with its number. */
        private String get(String key) {
            if (key.startsWith(CALLED + "-") && rank == CALLER) {
                LockSupport.parkNanos(50_000_000); // Time for a rank that does not wait for this to reach its fence.
            }
            gets.incrementAndGet();
            if (Character.isDigit(key.charAt(0))) {
                asked.add(Integer.parseInt(key.substring(0, key.indexOf('-'))));
            }
            return values.get(key);
        }

        @Override
        public void write(byte[] message) {
            PmiMessage request = PmiMessage.parse(new String(message, US_ASCII).strip());
            String text = switch (request.command()) {
                case "init" -> "response_to_init";
                case "get_my_kvsname" -> "my_kvsname kvsname=job";
                case "put" -> {
                    values.put(request.field("key"), request.field("value"));
                    yield "put_result";
                }
                case "get" -> {
                    String value = get(request.field("key"));
                    yield "get_result " + (value == null ? "rc=-1" : "value=" + value);
                }
                case "barrier_in" -> {
                    fence();
                    yield "barrier_out";
                }
                default -> "finalize_ack";
            };
            answer = new ByteArrayInputStream(("cmd=" + text + "\n").getBytes(US_ASCII));
        }

        @Override
        public int read(byte[] into) {
            return answer.read(into, 0, into.length);
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return RANKS;
        }

        @Override
        public int appNumber() {
            return 0;
        }

        @Override
        public String hostOf(int other) {
            hostNamesRead.incrementAndGet();
            return "node" + other / PER_HOST;
        }

        @Override
        public void publish(String key, byte[] value) {
            values.put(rank + "-" + key, new String(value, US_ASCII));
        }

        @Override
        public void fence() {
            getsAtLastFence = gets.get();
            fence.arriveAndAwaitAdvance();
        }

        @Override
        public byte[] fetch(int owner, String key) {
            String value = get(owner + "-" + key);
            assertNotNull(value, "PMIx would wait for " + key);
            return value.getBytes(US_ASCII);
        }

        @Override
        public void abort(int status, String message) {
            throw new AssertionError(message);
        }

        @Override
        public void close() {}
    }
}
