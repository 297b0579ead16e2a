package dev.verba.hwtests.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.verba.engine.memory.Registration;
import dev.verba.engine.transport.DirectAccess;
import dev.verba.transport.rdma.verbs.Device;
import dev.verba.transport.rdma.verbs.NativeVerbs;
import dev.verba.transport.rdma.verbs.Verbs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What neither the contract nor a double can show: the binding's rarer paths, on a real device. Maven passes over this
 * name; {@code OverRdmaTest} runs it where there is a device.
 */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class DeviceChecks {
    /** Seven tries take half a second. */
    private static final Map<String, String> IMPATIENT = Map.of("btl_rdma_timeout", "14");

    private final Verbs verbs = new NativeVerbs();

    private static void pingPong(End near, End far, int rounds) {
        for (int round = 0; round < rounds; round++) {
            End from = round % 2 == 0 ? near : far;
            End to = round % 2 == 0 ? far : near;
            while (!from.trySend(round % 3 == 0 ? 3000 : 8)) {
                from.poll();
            }
            while (to.received < from.sent) {
                to.poll();
            }
        }
    }

    @Test
    void sendingAndPollingAllocateNothing() throws Exception {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (End near = new End(verbs, Map.of());
                End far = new End(verbs, Map.of())) {
            near.connect(far);
            // The JVM itself allocates now and then as it links and compiles, so the quietest batch counts.
            long least = Long.MAX_VALUE;
            for (int batch = 0; batch < 20 && least > 0; batch++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                pingPong(near, far, 600);
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertEquals(0, least, "bytes allocated for 600 frames");
        }
    }

    @Test
    void perPeerQueuesOutwaitAPeerThatComputes() throws Exception {
        Map<String, String> params = Map.of("btl_rdma_timeout", "17");
        try (End near = new End(verbs, params);
                End far = new End(hidingSharedQueues(Verbs.class, verbs), params)) {
            near.connect(far);
            while (near.trySend(8)) {
                near.poll();
            }
            Thread.sleep(5000); // Longer than all the retries for a peer that does not answer.
            near.poll();
            assertFalse(near.trySend(8), "the peer has run out of receives");
            while (near.failure == null && far.received < near.sent) {
                near.poll();
                far.poll();
            }
            assertNull(near.failure);
            pingPong(near, far, 100);
        }
    }

    private static <T> T hidingSharedQueues(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> switch (method.invoke(
                        real, arguments)) {
                    case null -> null;
                    case Device device -> hidingSharedQueues(Device.class, device);
                    case Device.Attributes it ->
                        new Device.Attributes(
                                it.infinibandTransport(),
                                it.ports(),
                                it.maxQueueDepth(),
                                it.maxCompletions(),
                                0,
                                it.readsServed(),
                                it.readsStarted());
                    case Object other -> other;
                }));
    }

    @Test
    void aPeerThatHasGoneFailsTheLink() throws Exception {
        try (End near = new End(verbs, IMPATIENT)) {
            try (End far = new End(verbs, IMPATIENT)) {
                near.connect(far);
            }
            assertTrue(near.trySend(8));
            while (near.failure == null) {
                near.poll();
            }
            assertTrue(near.failure.peerMayBeDead());
            assertTrue(near.failure.reason().contains("retry counter exceeded"), near.failure.reason());
        }
    }

    @Test
    void aWriteToMemoryThatIsOnlyToBeReadTouchesNothing() throws Exception {
        try (Arena arena = Arena.ofConfined();
                End near = new End(verbs, Map.of());
                End far = new End(verbs, Map.of())) {
            near.connect(far);
            long source = arena.allocateFrom(JAVA_LONG, -1).address();
            MemorySegment target = arena.allocate(JAVA_LONG);
            DirectAccess direct = near.link.directAccess();
            Registration local = direct.register(source, 8, arena.scope(), false);
            long key = far.link
                    .directAccess()
                    .register(target.address(), 8, arena.scope(), false)
                    .key();
            assertTrue(direct.tryWrite(local, source, key, target.address(), 8, () -> {
                throw new AssertionError("the write completed");
            }));
            while (near.failure == null) {
                near.poll();
            }
            assertTrue(near.failure.reason().contains("remote access error"), near.failure.reason());
            assertEquals(0, target.get(JAVA_LONG, 0));
        }
    }
}
