package dev.verba.mpj;

import dev.verba.engine.bootstrap.detect.Bootstraps;
import java.util.List;
import mpi.Internals;
import org.jspecify.annotations.Nullable;

/**
 * This process's part in its job. The library is initialised once, and finalized only as the process exits: {@code
 * Finalize} meets the other ranks and stays, so that {@code Init} can come again.
 */
final class Job {
    static final Intracomm WORLD = new Intracomm();
    static final Intracomm SELF = new Intracomm();

    private static volatile @Nullable Thread mainThread;
    private static volatile boolean running;

    /** The bytes that are attached for buffered sends, or -1. */
    static volatile long attachedBytes = -1;

    private Job() {}

    static synchronized void init(int threadLevel) {
        if (running) {
            return;
        }
        if (mainThread == null) {
            join(threadLevel);
        } else {
            Internals.resume(Job::renew);
        }
        mainThread = Thread.currentThread();
        running = true;
    }

    private static void join(int threadLevel) {
        try {
            Internals.requireOneApi();
            if (!Bootstraps.hasLauncher(System.getenv())) {
                throw new MPIException("MPI.Init: no launcher started this program. Run it with"
                        + " $MPJ_HOME/bin/mpjrun.sh -np 4 Main, or with mpiexec -n 4 Main.");
            }
            mpi.MPI.InitThread(null, threadLevel);
        } catch (mpi.MPIException e) {
            throw Errors.translate(e);
        }
        Internals.followMpiJava(Parcels.SERIALIZER);
        mpi.Errhandler throwing = mpi.Comm.createErrhandler((_, error) -> {
            throw Errors.translate(error);
        });
        mpi.MPI.COMM_WORLD.setErrhandler(throwing);
        mpi.MPI.COMM_SELF.setErrhandler(throwing);
        Comm.bind(WORLD, mpi.MPI.COMM_WORLD);
        Comm.bind(SELF, mpi.MPI.COMM_SELF);
        Runtime.getRuntime().addShutdownHook(new Thread(Exit::leaveJob, "verba-exit"));
    }

    /** Gives the predefined communicators new contexts, where nothing that was left unmatched can be received. */
    private static void renew() {
        for (Intracomm predefined : List.of(WORLD, SELF)) {
            mpi.Comm old = predefined.core();
            mpi.Comm fresh = old.dup();
            fresh.setName(old.getName());
            Comm.bind(predefined, fresh);
        }
        mpi.MPI.COMM_WORLD.barrier();
    }

    static synchronized void finish() {
        if (running) {
            Internals.meet();
            running = false;
        }
    }

    static boolean isRunning() {
        return running;
    }

    static boolean hasJoined() {
        return mainThread != null;
    }

    static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    static void requireJoined() {
        if (!hasJoined()) {
            throw new MPIException("MPI has not been initialised. Call MPI.Init(args) first.");
        }
    }

    static void requireBufferRoom(long bytes) {
        long room = attachedBytes;
        if (bytes > room) {
            throw Errors.of(
                    mpi.MPI.ERR_BUFFER,
                    "The message has " + bytes + " bytes, but " + (room < 0 ? "no buffer is" : "only " + room + " are")
                            + " attached. Give MPI.Buffer_attach one that is large enough.");
        }
    }

    static synchronized void leave() {
        running = false;
        Internals.leave();
    }
}
