package mpi;

import dev.verba.api.hook.Hook;
import dev.verba.api.hook.ToolParams;
import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.ByteOrders;
import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.bootstrap.detect.Bootstraps;
import dev.verba.engine.diagnostics.Diagnostics;
import dev.verba.engine.diagnostics.Log;
import dev.verba.engine.joined.Invitation;
import dev.verba.engine.joined.JoinedJob;
import dev.verba.engine.joined.Joining;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import dev.verba.engine.transport.select.NoTransportException;
import java.nio.ByteOrder;
import java.util.List;

/** Gets a rank its engine, from whatever has started the process or from a rendezvous. */
final class Startup {
    private Startup() {}

    /** {@return whether no launcher has started this process, and yet its variables make it one rank of several} */
    static boolean isInvited() {
        return Invitation.isIn(System.getenv()) && !Bootstraps.hasLauncher(System.getenv());
    }

    static Engine acceptInvitation() {
        Rendezvous rendezvous;
        try {
            rendezvous = Rendezvous.fromEnvironment();
        } catch (MPIException e) {
            throw refusal("MPI.Init: " + e.getMessage() + " To run alone, unset WORLD_SIZE and MASTER_ADDR.", e);
        }
        return join(rendezvous, false);
    }

    static Bootstrap findLauncher() {
        try {
            return Bootstraps.detect();
        } catch (BootstrapException e) {
            throw refusal("MPI.Init: " + e.getMessage(), e);
        }
    }

    /** What keeps the rank from starting ends the job. */
    static Engine start(Bootstrap job) {
        try {
            return open(job, Params.load());
        } catch (ParamException | NoTransportException e) {
            job.abort(1, "[verba] rank " + job.rank() + ": " + e.getMessage());
            throw e;
        }
    }

    /** What keeps the rank from starting is thrown, here and on the ranks that it has met, and leaves nothing behind. */
    static Engine join(Rendezvous rendezvous, boolean hidesExceptions) {
        int rank = rendezvous.getRank();
        Params params;
        JoinedJob job;
        try {
            params = rendezvous.parameters.load();
            job = Joining.join(
                    rendezvous.place,
                    params,
                    new Diagnostics(rank, Log::show),
                    rendezvous.limit,
                    rendezvous.isCancelled);
        } catch (ParamException | BootstrapException e) {
            throw refusal(String.valueOf(e.getMessage()), e);
        }
        try {
            if (hidesExceptions) {
                job.put(Guest.HIDES_EXCEPTIONS, new byte[0]);
            }
            return open(job, params);
        } catch (RuntimeException | Error e) {
            job.fail("rank " + rank + " cannot start: " + e.getMessage());
            job.close();
            throw e instanceof JobAbortedError abort
                    ? Guest.exceptionFor(abort, rank)
                    : refusal(String.valueOf(e.getMessage()), e);
        }
    }

    private static Engine open(Bootstrap job, Params params) {
        Diagnostics diagnostics = new Diagnostics(job.rank(), Log::show);
        List<String> warnings = params.validate();
        if (job.rank() == 0) {
            warnings.forEach(diagnostics::notice);
        }
        boolean spansHosts = ByteOrders.spansHosts(job);
        if (spansHosts) {
            ByteOrders.publish(job, ByteOrder.nativeOrder(), Environment.hostName());
        }
        ToolParams.publish(job, Hook.toolNames());
        Engine engine = Engine.join(job, params, diagnostics);
        try {
            ToolParams.requireSame(job, Hook.toolNames());
            // Joining has fenced, and has opened no link to another host yet.
            if (spansHosts) {
                ByteOrders.verify(job, ByteOrder.nativeOrder());
            }
            return engine;
        } catch (JobAbortedError e) {
            try (var _ = engine.lock().enter()) {
                engine.abandon();
            }
            throw e;
        }
    }

    private static MPIException refusal(String text, Throwable cause) {
        return new MPIException(MPI.ERR_OTHER, MPI.ERR_OTHER, text, cause);
    }
}
