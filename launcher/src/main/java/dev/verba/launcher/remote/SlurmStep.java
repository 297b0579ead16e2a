package dev.verba.launcher.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verba.engine.bootstrap.mpiexec.LauncherParams;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.TextFile;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.SlurmAllocation;
import dev.verba.launcher.program.Executable;
import dev.verba.launcher.site.OwnGroup;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How one srun gets an agent on each of many nodes, with all that the job has there. */
final class SlurmStep {
    /** The step asks for no number of GPUs. */
    static final int AS_THE_JOB = -1;

    /** A Slurm that has it puts it into {@code plm_slurm_args}. Such a step gets the whole of its nodes. */
    private static final String EXTERNAL_LAUNCHER = "--external-launcher";

    /** What srun would take as orders for the agents' step, or replace with that step's, though ranks expect the job's. */
    private static final Pattern OF_THE_JOB = Pattern.compile("SLURM_(NTASKS.*|NPROCS|NNODES|TASKS_PER_NODE"
            + "|CPUS_PER_(TASK|GPU)|TRES_(PER_TASK|BIND)|DISTRIBUTION|CPU_BIND.*|HINT|EXACT|EXCLUSIVE|HOSTFILE|LABELIO"
            + "|GPUS|GPUS_PER_.*|GPU_BIND|UNBUFFEREDIO|STD(IN|OUT|ERR)MODE)|SRUN_CPUS_PER_TASK");

    /** Requests that a step of one task a node would inherit, and then fail on or get too little from. */
    private static final List<String> NOT_BY_NODE =
            List.of("SLURM_GPUS", "SLURM_GPUS_PER_TASK", "SLURM_GPUS_PER_SOCKET");

    /** In the details of {@code scontrol show job}: {@code Nodes=n[1-2] CPU_IDs=0-3 Mem=0 GRES=gpu:a100:2(IDX:0-1)}. */
    private static final Pattern NODES = Pattern.compile("(?m)^\\s+Nodes=(\\S+) CPU_IDs=.* GRES=(\\S*)");

    private static final Pattern GPUS = Pattern.compile("(?:^|,)gpu(?::[^:,(]+)?(?::|\\(CNT:)(\\d{1,6})(?![^(),])");

    private final Map<String, String> environment;
    private final List<String> usersWords;
    private @Nullable Map<String, Integer> gpusAt;

    SlurmStep(Params params, Map<String, String> environment) {
        this.environment = environment;
        this.usersWords = TextFile.words(
                params.given().containsKey(LauncherParams.SRUN_ARGUMENTS.name())
                        ? params.get(LauncherParams.SRUN_ARGUMENTS)
                        : environment.getOrDefault("HYDRA_LAUNCHER_EXTRA_ARGS", ""));
    }

    void requireSrun(Host host) {
        if (Executable.find("srun", environment.getOrDefault("PATH", "/usr/bin:/bin")) == null) {
            throw new UnreachableException("Starting ranks on " + host.name() + " needs the command srun, which is not"
                    + " on the PATH. Install it, or use ssh with --mca plm ssh.");
        }
    }

    /** {@return the job's GPUs on that node, or {@link #AS_THE_JOB}} A step can ask for only one number. */
    int gpusToAskFor(Host host) {
        boolean settled = usersWords.stream().anyMatch(word -> word.matches(EXTERNAL_LAUNCHER + "|--gres.*|--gpus.*"));
        return settled || NOT_BY_NODE.stream().noneMatch(environment::containsKey)
                ? AS_THE_JOB
                : gpusAt().getOrDefault(host.name(), AS_THE_JOB);
    }

    /** {@return whether the job has GPUs on this node, where the launcher is in no step of it, as under salloc} */
    boolean hasGpusOutOfReach(Host here) {
        return !environment.containsKey("SLURMD_NODENAME")
                && environment.keySet().stream().anyMatch(name -> name.startsWith("SLURM_GPUS"))
                && gpusAt().getOrDefault(here.name(), 0) > 0;
    }

    /** The step shares its nodes with other steps, outlives the loss of one, and gets no PMI server of Slurm's. */
    LoginProcess start(List<String> nodes, int gpus) throws IOException {
        List<String> words = new ArrayList<>(List.of(
                "srun",
                "--nodes=" + nodes.size(),
                "--ntasks=" + nodes.size(),
                "--ntasks-per-node=1",
                "--nodelist=" + String.join(",", nodes),
                "--no-kill",
                "--kill-on-bad-exit=0",
                "--wait=0",
                "--input=all",
                "--cpu-bind=none",
                "--mpi=none",
                "--export=ALL",
                "--chdir=/",
                "--job-name=verba-agent"));
        if (!usersWords.contains(EXTERNAL_LAUNCHER)) {
            words.addAll(List.of("--overlap", "--whole"));
        }
        // Where nodes differ, Slurm 22.05 refuses --gpus-per-node for one node, and --gpus gives several too few.
        if (gpus != AS_THE_JOB) {
            words.add(gpus == 0 ? "--gres=none" : (nodes.size() == 1 ? "--gpus=" : "--gpus-per-node=") + gpus);
        }
        words.addAll(usersWords);
        // srun carries the environment itself, and knows which variables differ from node to node.
        String agent = Login.script(environment, OF_THE_JOB.asMatchPredicate());
        words.addAll(List.of("/bin/sh", "-c", task(agent)));
        ProcessBuilder builder = new ProcessBuilder(OwnGroup.command(words));
        builder.environment().keySet().removeIf(OF_THE_JOB.asMatchPredicate());
        return new LoginProcess(builder.start(), "srun", "", _ -> "");
    }

    /**
     * The shell outlives the agent to report its end, of which srun tells no one while other tasks run. Slurm signals a
     * task's shell as well, and would take its death for the task's.
     */
    private static String task(String agent) {
        return """
            verba_node="$SLURMD_NODENAME"
            trap : HUP INT TERM USR1 USR2 ALRM
            (%s)
            printf '\\n%s%%s %%s%s\\n' "$SLURMD_NODENAME" $?
            """.formatted(agent, AgentWriter.MARK, AgentReader.EXITED);
    }

    private Map<String, Integer> gpusAt() {
        if (gpusAt == null) {
            gpusAt = gpusByNode(describeJob());
        }
        return gpusAt;
    }

    static Map<String, Integer> gpusByNode(String description) {
        Map<String, Integer> counts = new HashMap<>();
        for (Matcher line = NODES.matcher(description); line.find(); ) {
            int gpus = GPUS.matcher(line.group(2))
                    .results()
                    .mapToInt(kind -> Integer.parseInt(kind.group(1)))
                    .sum();
            SlurmAllocation.names(line.group(1)).forEach(node -> counts.put(node, gpus));
        }
        return counts;
    }

    /** {@return nothing if Slurm cannot be asked} srun then says what is wrong, if anything is. */
    private String describeJob() {
        String job = environment.get("SLURM_JOB_ID");
        if (job == null) {
            return "";
        }
        try {
            Process scontrol = new ProcessBuilder("scontrol", "--details", "show", "job", job)
                    .redirectInput(new File("/dev/null"))
                    .redirectError(Redirect.DISCARD)
                    .start();
            return new String(scontrol.getInputStream().readAllBytes(), ISO_8859_1);
        } catch (IOException _) {
            return "";
        }
    }
}
