package dev.verba.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.p2p.Closes.Evidence;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.BackoffIdlePolicy;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.TransportContext;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class LeavingTest {
    private static final int CHECKS_A_LOOK_UP = 100;

    private final List<String> events = new CopyOnWriteArrayList<>();
    private final SlowNetwork network = new SlowNetwork();

    @Test
    void noFenceBeginsWhileAnAddressIsBeingLookedUp() {
        TransportContext context =
                new TransportContext(recordedJob(), Params.of(Map.of()), new Diagnostics(0, _ -> {}));
        Engine engine = new Engine(context, network, new BackoffIdlePolicy(false, System::nanoTime));
        try (var _ = engine.lock().enter()) {
            network.checksLeft = CHECKS_A_LOOK_UP;
            assertTrue(engine.meetAtFinalize(engine.messenger().closes().begin(Evidence.UNATTAINABLE)));
            network.checksLeft = CHECKS_A_LOOK_UP;
            assertTrue(engine.leave(engine.messenger().closes().begin(Evidence.UNATTAINABLE)));
        }
        assertEquals(List.of("looked up", "fence", "looked up", "fence", "links closed", "close"), events);
    }

    private Bootstrap recordedJob() {
        Bootstrap job = new ThreadJob(1).bootstrap(0);
        return (Bootstrap) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Bootstrap.class}, (_, method, arguments) -> {
                    if (List.of("fence", "close").contains(method.getName())) {
                        events.add(method.getName());
                    }
                    return method.invoke(job, arguments);
                });
    }

    /** Its look-up gets on only while the rank waits for it, so a rank that does not wait never has the answer. */
    private final class SlowNetwork implements Network {
        int checksLeft;

        @Override
        public boolean needsLauncher() {
            if (checksLeft > 0 && --checksLeft == 0) {
                events.add("looked up");
            }
            return checksLeft > 0;
        }

        @Override
        public Link link(int peer) {
            return null;
        }

        @Override
        public int poll(FrameSink sink) {
            return 0;
        }

        @Override
        public void close() {
            events.add("links closed");
        }
    }
}
