package dev.verba.launcher.hosts;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A batch system. Slurm comes first, since it can imitate the variables of others. */
public enum Scheduler {
    SLURM("Slurm", "slurm", "SLURM_JOB_NODELIST SLURM_NODELIST"),
    PBS("PBS", "pbs tm", "PBS_NODEFILE"),
    LSF("LSF", "lsf", "LSB_DJOB_RANKFILE LSB_MCPU_HOSTS LSB_DJOB_HOSTFILE LSB_HOSTS"),
    GRID_ENGINE("Grid Engine", "sge gridengine", "PE_HOSTFILE"),
    LOADLEVELER("LoadLeveler", "ll loadleveler", "LOADL_HOSTFILE"),
    COBALT("Cobalt", "cobalt", "COBALT_NODEFILE");

    private final String title;
    private final String names;
    private final String variables;

    Scheduler(String title, String names, String variables) {
        this.title = title;
        this.names = names;
        this.variables = variables;
    }

    /** {@return the one in whose job this environment is, or null} */
    public static @Nullable Scheduler around(Map<String, String> environment) {
        for (Scheduler scheduler : values()) {
            if (scheduler.variable(environment) != null) {
                return scheduler;
            }
        }
        return null;
    }

    public String title() {
        return title;
    }

    /** {@return what MPICH and Open MPI call it} */
    public List<String> names() {
        return List.of(names.split(" ", -1));
    }

    /** {@return the name of the best variable that tells of its hosts, or null if none is set} */
    @Nullable
    String variable(Map<String, String> environment) {
        for (String name : variables.split(" ", -1)) {
            if (!environment.getOrDefault(name, "").isBlank()) {
                return name;
            }
        }
        return null;
    }
}
