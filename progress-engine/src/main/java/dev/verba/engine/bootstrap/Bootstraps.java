package dev.verba.engine.bootstrap;

import java.util.Map;

/** Finds out what started this process. */
public final class Bootstraps {
    private Bootstraps() {}

    /**
     * Joins the job that this process belongs to, which is a job of one rank if no launcher started it. Call it once.
     *
     * @throws BootstrapException if the launcher cannot be reached or is not supported
     */
    public static Bootstrap detect() {
        return detect(System.getenv());
    }

    static Bootstrap detect(Map<String, String> environment) {
        Ticket ticket = Ticket.from(environment);
        if (ticket != null) {
            return PmiBootstrap.join(new MpiexecLine(ticket), ticket.rank(), ticket.size(), ticket.job());
        }
        if (environment.containsKey("PMI_FD")) {
            PmiLine line = new DescriptorLine(number(environment, "PMI_FD"));
            return PmiBootstrap.join(line, number(environment, "PMI_RANK"), number(environment, "PMI_SIZE"), null);
        }
        String size = environment.getOrDefault("OMPI_COMM_WORLD_SIZE", environment.get("SLURM_STEP_NUM_TASKS"));
        boolean pmix = environment.containsKey("PMIX_RANK");
        if ((pmix || environment.containsKey("PMI_PORT")) && !"1".equals(size)) {
            throw new BootstrapException("This process was started as a rank by a launcher that offers only "
                    + (pmix ? "PMIx" : "PMI_PORT") + ", which Verba does not speak. Start the job with Verba's"
                    + " mpiexec, with srun --mpi=pmi2, or with MPICH's mpiexec.");
        }
        return new LoneBootstrap();
    }

    static int number(Map<String, String> environment, String name) {
        String text = environment.getOrDefault(name, "");
        try {
            return Integer.parseUnsignedInt(text);
        } catch (NumberFormatException e) {
            throw new BootstrapException("The launcher should set " + name + " to a number, not \"" + text + "\".", e);
        }
    }
}
