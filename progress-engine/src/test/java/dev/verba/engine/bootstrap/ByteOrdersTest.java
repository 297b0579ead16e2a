package dev.verba.engine.bootstrap;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.threads.ThreadJob;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Jobs of two ranks a host, on simulated hosts. */
class ByteOrdersTest {
    private final AtomicInteger fetches = new AtomicInteger();
    private final List<Integer> ranksLetThrough = new ArrayList<>();

    @Test
    void hostsOfOneOrderCostOneFetchARank() throws Exception {
        start(BIG_ENDIAN, BIG_ENDIAN, BIG_ENDIAN, BIG_ENDIAN).checkRunning();
        assertEquals(List.of(0, 1, 2, 3, 4, 5, 6, 7), ranksLetThrough);
        assertEquals(8, fetches.get());
    }

    @Test
    void mixedHostsAreRefusedByName() throws Exception {
        ThreadJob job = start(LITTLE_ENDIAN, BIG_ENDIAN, LITTLE_ENDIAN, BIG_ENDIAN);
        String message = assertThrows(JobAbortedError.class, job::checkRunning).getMessage();
        assertTrue(message.contains("big-endian: node1, node3; little-endian: node0, node2"), message);
        assertTrue(List.of(0, 1, 4, 5).containsAll(ranksLetThrough), ranksLetThrough::toString);
    }

    @Test
    void oneHostNeedsNoCheck() {
        assertFalse(ByteOrders.spansHosts(new ThreadJob(3).bootstrap(1)));
        assertTrue(ByteOrders.spansHosts(onItsHost(new ThreadJob(4).bootstrap(1))));
    }

    private ThreadJob start(ByteOrder... hosts) throws InterruptedException {
        ThreadJob job = new ThreadJob(2 * hosts.length);
        List<Callable<Integer>> ranks = new ArrayList<>();
        for (int rank = 0; rank < 2 * hosts.length; rank++) {
            Bootstrap bootstrap = onItsHost(job.bootstrap(rank));
            int host = rank / 2;
            ranks.add(() -> {
                ByteOrders.publish(bootstrap, hosts[host], "node" + host);
                bootstrap.fence();
                ByteOrders.verify(bootstrap, hosts[host]);
                return bootstrap.rank();
            });
        }
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Integer> rank : threads.invokeAll(ranks)) {
                if (rank.state() == Future.State.SUCCESS) {
                    ranksLetThrough.add(rank.resultNow());
                }
            }
        }
        return job;
    }

    private Bootstrap onItsHost(Bootstrap rank) {
        return (Bootstrap) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Bootstrap.class}, (_, method, arguments) -> {
                    if (method.getName().equals("hostRanks")) {
                        return new int[] {rank.rank() & ~1, rank.rank() | 1};
                    }
                    if (method.getName().equals("hostOf")) {
                        return (int) arguments[0] / 2;
                    }
                    if (method.getName().equals("get")) {
                        fetches.incrementAndGet();
                    }
                    try {
                        return method.invoke(rank, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
