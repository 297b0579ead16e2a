package failures;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * The time from a rank's SIGKILL until all others have finished an allReduce on the shrunk communicator, in milliseconds. The last
 * rank dies, again and again until two are left. Its twin is shrinking.c.
 */
public final class Shrinking {
    private static final int SIGKILL = 9;
    private static final long NANOS_BETWEEN_DEATHS = 400_000_000;

    private Shrinking() {}

    @SuppressWarnings("restricted")
    public static void main(String[] args) throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle kill = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("kill"), FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
        int pid = (int) ProcessHandle.current().pid();
        var _ = (int) kill.invokeExact(pid, 0);
        MPI.Init(args);
        Intracomm comm = MPI.COMM_WORLD;
        comm.setErrhandler(MPI.ERRORS_RETURN);
        for (int deaths = 0; comm.getSize() > 2; deaths++) {
            boolean victim = comm.getRank() == comm.getSize() - 1;
            long due = System.nanoTime() + NANOS_BETWEEN_DEATHS;
            long lastHeard = 0; // The victim's clock, which all ranks of a host share.
            try {
                while (true) {
                    lastHeard = comm.allReduce(victim ? System.nanoTime() : 0, MPI.MAX);
                    if (victim && lastHeard > due) {
                        var _ = (int) kill.invokeExact(pid, SIGKILL);
                    }
                }
            } catch (MPIException _) {
                comm.revoke();
            }
            comm = comm.shrink();
            long killed = comm.allReduce(lastHeard, MPI.MAX);
            long recovered = comm.allReduce(System.nanoTime(), MPI.MAX);
            if (comm.getRank() == 0) {
                System.out.println((deaths == 0 ? "first " : "later ") + (recovered - killed) / 1e6);
            }
        }
        MPI.Finalize();
    }
}
