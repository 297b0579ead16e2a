package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.Bootstraps;
import dev.verba.engine.bootstrap.ByteOrders;
import dev.verba.engine.bootstrap.JobGuard;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.select.NoTransportException;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where {@link MPI}'s statics find their rank. A process has one slot; a thread may be given its own, which the threads
 * that it starts inherit, so that several ranks can run in one JVM.
 */
final class RankSlot {
    private static final RankSlot PROCESS = new RankSlot(null);
    private static final InheritableThreadLocal<@Nullable RankSlot> OF_THREAD = new InheritableThreadLocal<>();

    private final @Nullable Supplier<Engine> threadEngine;
    private volatile @Nullable LocalRank rank;

    private RankSlot(@Nullable Supplier<Engine> threadEngine) {
        this.threadEngine = threadEngine;
    }

    static RankSlot current() {
        RankSlot own = OF_THREAD.get();
        return own != null ? own : PROCESS;
    }

    /** Makes the calling thread a rank of its own, whose {@code Init} gets its engine from there. */
    static void giveThreadItsOwn(Supplier<Engine> engine) {
        OF_THREAD.set(new RankSlot(engine));
    }

    /** {@return the rank, from Init on} */
    @Nullable
    LocalRank rank() {
        return rank;
    }

    synchronized LocalRank initialize(int threadLevel) {
        if (rank != null) {
            throw new MPIException("MPI.Init has already been called, and may be called only once.");
        }
        LocalRank started = new LocalRank(threadEngine != null ? threadEngine.get() : joinJob(), threadLevel);
        if (threadEngine == null) {
            MPI.COMM_WORLD.bind(started.world);
            MPI.COMM_SELF.bind(started.self);
        }
        rank = started;
        return started;
    }

    private static Engine joinJob() {
        Bootstrap bootstrap;
        try {
            bootstrap = Bootstraps.detect();
        } catch (BootstrapException e) {
            throw new MPIException(MPI.ERR_OTHER, MPI.ERR_OTHER, "MPI.Init: " + e.getMessage(), e);
        }
        JobGuard.install(bootstrap);
        Diagnostics diagnostics = new Diagnostics(bootstrap.rank(), System.err::println);
        try {
            Params params = Params.load();
            List<String> warnings = params.validate();
            if (bootstrap.rank() == 0) {
                warnings.forEach(diagnostics::notice);
            }
            Hook.checkTools();
            boolean spansHosts = ByteOrders.spansHosts(bootstrap);
            if (spansHosts) {
                ByteOrders.publish(bootstrap, ByteOrder.nativeOrder(), Environment.hostName());
            }
            Engine engine = Engine.join(bootstrap, params, diagnostics);
            // Joining has fenced, and has opened no link to another host yet.
            if (spansHosts) {
                ByteOrders.verify(bootstrap, ByteOrder.nativeOrder());
            }
            return engine;
        } catch (ParamException | NoTransportException e) {
            bootstrap.abort(1, "[verba] rank " + bootstrap.rank() + ": " + e.getMessage());
            throw e;
        }
    }
}
