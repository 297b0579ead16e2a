package dev.verba.engine.bootstrap;

import dev.verba.engine.params.Param;
import java.util.function.IntConsumer;

/**
 * The one judge of which of a job's ranks have died, in a job that outlives them. Agreement rests on its being right: a rank
 * that it names has stopped for good, and every living rank hears of each death, in any order. So its evidence is a
 * process's exit, a closed socket or the kernel's keep-alive, and never a Java thread's silence. Safe for any thread.
 */
public interface Deaths {
    Param<Boolean> TOLERATED = Param.flag(
            "mpi_ft_enable",
            false,
            "Let the job go on when a rank dies: calls that need it fail with ERR_PROC_FAILED. mpiexec --with-ft ulfm sets"
                    + " it.");

    /** For a job whose ranks can only die together. */
    Deaths NONE = new Deaths() {
        @Override
        public void watch(IntConsumer listener) {}

        @Override
        public boolean suspect(int rank, String reason) {
            return false;
        }
    };

    /**
     * Called once, after the last fence of Init. From its return on, a rank's death ends no other, and a fence waits only for
     * the living.
     *
     * @param listener hears of each dead rank, those that have died already too. It is brief, and safe for any thread.
     * @throws BootstrapException if this job cannot outlive a rank
     */
    void watch(IntConsumer listener);

    /**
     * This rank has lost its link to that one, which has usually died. If both live on, one of them must be made to stop
     * and be reported as dead, or the job be ended. It must not block.
     *
     * @return false if it cannot see to that
     */
    boolean suspect(int rank, String reason);

    /** {@return what a bootstrap throws whose launcher tells nobody of a death} */
    static BootstrapException untold() {
        return new BootstrapException(
                "The parameter " + TOLERATED.name() + " is set, but this launcher tells no rank of another's death."
                        + " Start the job with Verba's mpiexec, which also runs inside a Slurm allocation.");
    }
}
