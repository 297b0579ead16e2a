package dev.verba.engine;

import dev.verba.engine.bootstrap.threads.ThreadJob;
import dev.verba.engine.comm.Communicator;
import dev.verba.engine.comm.Survivors;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.error.Mistake;
import dev.verba.engine.params.Params;
import dev.verba.engine.progress.BackoffIdlePolicy;
import dev.verba.engine.progress.Operation;
import dev.verba.engine.transport.FrameSink;
import dev.verba.engine.transport.Link;
import dev.verba.engine.transport.Network;
import dev.verba.engine.transport.TransportContext;
import dev.verba.engine.transport.select.SelfLink;
import java.util.Map;
import java.util.Objects;

/**
 * Goes through a recovery on an engine of its own, so that a rank has loaded and linked that code before its first real one. That
 * takes many times longer than recovering does. The other rank is a mirror, until it is said to have died.
 */
public final class Drill {
    private static final int MIRROR = 0;

    private Drill() {}

    /** {@return the error that a call got} */
    public static Mistake run() {
        TransportContext context = new TransportContext(
                new ThreadJob(2).bootstrap(1), Params.of(Map.of("mpi_ft_enable", "true")), new Diagnostics(1, _ -> {}));
        Engine engine = new Engine(context, new Mirror(), new BackoffIdlePolicy(false, System::nanoTime));
        try (var _ = engine.lock().enter()) {
            try {
                return recover(engine, Communicator.world(engine.services()));
            } finally {
                engine.abandon();
            }
        }
    }

    private static Mistake recover(Engine engine, Communicator world) {
        Survivors survivors = world.survivors();
        Operation receive = world.channel().receiveFromCall(MIRROR, 0);
        Operation agreement = survivors.agree(0, _ -> {});
        receive.start();
        agreement.start();
        engine.messenger().failures().report(MIRROR);
        engine.progress().await(agreement);
        Operation barrier = world.channel().barrier();
        barrier.start();
        survivors.revoke();
        survivors.acknowledge(1);
        world.channel().run(survivors.shrink(Communicator::free));
        engine.services().poll();
        return Mistake.of(Objects.requireNonNull(receive.failure()));
    }

    private static final class Mirror implements Network {
        private final SelfLink link = new SelfLink(MIRROR);

        @Override
        public Link link(int peer) {
            return link;
        }

        @Override
        public int poll(FrameSink sink) {
            return link.poll(sink);
        }

        @Override
        public void close() {}
    }
}
