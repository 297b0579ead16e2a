package dev.verba.engine.bootstrap.detect;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.LaunchVariables;
import dev.verba.engine.bootstrap.mpiexec.MpiexecLine;
import dev.verba.engine.bootstrap.mpiexec.Ticket;
import dev.verba.engine.bootstrap.pmi.DescriptorLine;
import dev.verba.engine.bootstrap.pmi.PmiBootstrap;
import dev.verba.engine.bootstrap.pmi.PmiLine;
import dev.verba.engine.bootstrap.pmix.PmixBootstrap;
import dev.verba.engine.bootstrap.pmix.PmixClient;
import dev.verba.engine.bootstrap.pmix.PmixLibrary;
import dev.verba.engine.bootstrap.singleton.SingletonBootstrap;
import dev.verba.engine.os.Descriptors;
import dev.verba.engine.params.ParamException;
import dev.verba.engine.params.Params;
import java.util.List;
import java.util.Map;

/** Finds out what started this process. */
public final class Bootstraps {
    private static final String OPEN_MPI_SIZE = "OMPI_COMM_WORLD_SIZE";
    private static final String SLURM_SIZE = "SLURM_STEP_NUM_TASKS";

    /** How a launcher that offers no line we speak, such as Cray's, says that a process is one of several. */
    private static final List<String> OTHER_SIZES = List.of("PMI_SIZE", "PALS_LOCAL_SIZE");

    private Bootstraps() {}

    /**
     * Joins the job that this process belongs to, which is a job of one rank if no launcher started it. Call it once.
     *
     * @throws BootstrapException if the launcher cannot be reached or is not supported
     */
    public static Bootstrap detect() {
        var _ = Descriptors.limit(); // While there is still one to read it with.
        return detect(System.getenv());
    }

    /** {@return whether a launcher that {@link #detect} can talk to has started the process} */
    public static boolean hasLauncher(Map<String, String> environment) {
        return Ticket.from(environment) != null
                || environment.containsKey("PMI_FD")
                || environment.containsKey("PMIX_RANK");
    }

    /** Like {@link #detect()}, in that environment. */
    public static Bootstrap detect(Map<String, String> environment) {
        Ticket ticket = Ticket.from(environment);
        if (ticket != null) {
            return PmiBootstrap.join(new MpiexecLine(ticket), ticket.rank(), ticket.size(), ticket.job());
        }
        // Inside a Slurm job, the ranks of Hydra and of mpirun inherit what srun gave their daemons.
        boolean pmix = environment.containsKey("PMIX_RANK");
        if (environment.containsKey("PMI_FD") && !(pmix && environment.containsKey(OPEN_MPI_SIZE))) {
            PmiLine line = new DescriptorLine(LaunchVariables.number(environment, "PMI_FD"));
            return PmiBootstrap.join(
                    line,
                    LaunchVariables.number(environment, "PMI_RANK"),
                    LaunchVariables.number(environment, "PMI_SIZE"),
                    null);
        }
        boolean ofSlurm =
                environment.getOrDefault("PMIX_NAMESPACE", PmixClient.SLURM).startsWith(PmixClient.SLURM);
        String size = environment.getOrDefault(OPEN_MPI_SIZE, ofSlurm ? environment.get(SLURM_SIZE) : null);
        if ("1".equals(size)) {
            if (!environment.containsKey(OPEN_MPI_SIZE)) {
                refuseIfOneOfSeveral(environment);
            }
            // It needs no library, and can be run again and again from the shell of an interactive step.
            return new SingletonBootstrap();
        }
        if (pmix) {
            return PmixBootstrap.join(new PmixLibrary(pmixLibrary()));
        }
        if (size != null || environment.containsKey("PMI_PORT")) {
            throw new BootstrapException(whyNotAlone(environment));
        }
        refuseIfOneOfSeveral(environment);
        return new SingletonBootstrap();
    }

    private static void refuseIfOneOfSeveral(Map<String, String> environment) {
        for (String name : OTHER_SIZES) {
            String count = environment.getOrDefault(name, "").strip();
            if (count.matches("0*([2-9]|[1-9][0-9]+)")) {
                throw new BootstrapException("This process is one of several (" + name + " is " + count
                        + "), but its launcher has set neither PMI_FD nor PMIX_RANK, so it cannot find the others. Have"
                        + " that launcher offer PMIx or PMI-1, or use Verba's"
                        + " mpiexec. To run as a job of one rank, unset " + name + ".");
            }
        }
    }

    private static String pmixLibrary() {
        try {
            return Params.load().get(PmixLibrary.PATH);
        } catch (ParamException e) {
            throw new BootstrapException(String.valueOf(e.getMessage()), e);
        }
    }

    private static String whyNotAlone(Map<String, String> environment) {
        if (environment.containsKey("PMI_PORT")) {
            return "The launcher offers PMI only through PMI_PORT, which Verba does not speak. Leave out Hydra's"
                    + " -pmi-port, or start the job with Verba's mpiexec.";
        }
        if (environment.containsKey(OPEN_MPI_SIZE)) {
            return "This Open MPI's mpirun offers no PMIx, so its ranks cannot find each other. Use version 4 or later,"
                    + " or Verba's mpiexec. To run as a job of one rank, unset " + OPEN_MPI_SIZE + ".";
        }
        return "srun started " + environment.get(SLURM_SIZE) + " tasks, but gave them no way to find each other. Add"
                + " --mpi=pmix or --mpi=pmi2 (srun --mpi=list shows what it has). To run each task as a job of one"
                + " rank instead, unset " + SLURM_SIZE + ".";
    }
}
