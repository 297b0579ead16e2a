package dev.verba.launcher.hosts;

import dev.verba.engine.bootstrap.mpiexec.LauncherParams;
import dev.verba.engine.bootstrap.mpiexec.LauncherParams.Components;
import dev.verba.engine.params.Params;
import dev.verba.engine.params.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a scheduler has given to the job around this process.
 *
 * @param hosts in the scheduler's order, in which a host may come again; none outside a job
 * @param cpus by a host's key, those that the scheduler names for the job there
 */
public record Allocation(@Nullable Scheduler scheduler, List<Host> hosts, Map<String, CpuList> cpus) {
    public static final Allocation NONE = new Allocation(null, List.of(), Map.of());

    String title() {
        return scheduler == null ? "allocation" : scheduler.title() + " allocation";
    }

    /** {@return whether it lists slots in the order of the ranks, where Slurm only counts them} */
    public boolean isBySlot() {
        return scheduler != null && scheduler != Scheduler.SLURM;
    }

    public static Allocation of(Map<String, String> environment, Params params, ThisHost here) {
        Components allowed = params.get(LauncherParams.SCHEDULERS);
        for (Scheduler scheduler : Scheduler.values()) {
            String variable = scheduler.variable(environment);
            if (variable != null && allowed.allows(scheduler.names())) {
                return new Reader(environment, here).read(scheduler, variable);
            }
        }
        if (params.get(LauncherParams.ALLOCATION_REQUIRED)) {
            throw new HostException("The parameter orte_allocation_required (from "
                    + params.setting(LauncherParams.ALLOCATION_REQUIRED).origin()
                    + ") allows jobs only inside a scheduler's allocation, and this is none.");
        }
        return NONE;
    }

    private static final class Reader {
        private static final String LSF_AFFINITY = "LSB_AFFINITY_HOSTFILE";

        private final Map<String, String> environment;
        private final ThisHost here;
        private final List<Host> hosts = new ArrayList<>();
        private final Map<String, List<String>> cpus = new HashMap<>();

        Reader(Map<String, String> environment, ThisHost here) {
            this.environment = environment;
            this.here = here;
        }

        Allocation read(Scheduler scheduler, String variable) {
            List<String> words = words(environment.getOrDefault(variable, ""));
            switch (variable) {
                case "SLURM_JOB_NODELIST", "SLURM_NODELIST" -> hosts.addAll(SlurmAllocation.hosts(environment));
                case "LSB_HOSTS" -> words.forEach(word -> add(word, "1", variable));
                case "LSB_MCPU_HOSTS" -> {
                    for (int i = 0; i < words.size(); i += 2) {
                        add(words.get(i), i + 1 < words.size() ? words.get(i + 1) : "", variable);
                    }
                }
                case "PE_HOSTFILE" -> lines(variable).forEach(line -> addQueue(line, variable));
                default -> hosts.addAll(Hostfile.parse(text(variable), environment.getOrDefault(variable, ""), 1));
            }
            if (hosts.isEmpty()) {
                throw new HostException(variable + " names no host.");
            }
            boolean lsf = scheduler == Scheduler.LSF;
            if (lsf && !environment.getOrDefault(LSF_AFFINITY, "").isBlank()) {
                // A line has the host of one slot, and its processors.
                lines(LSF_AFFINITY).stream()
                        .filter(line -> line.size() > 1)
                        .forEach(line -> grant(line.get(0), line.get(1)));
            }
            Map<String, CpuList> granted = new HashMap<>();
            cpus.forEach((key, lists) -> granted.put(
                    key,
                    CpuList.of(
                            String.join(";", lists),
                            lsf ? CpuList.Numbers.SYSTEM : CpuList.Numbers.CORES,
                            lsf ? LSF_AFFINITY : variable)));
            return new Allocation(scheduler, hosts, granted);
        }

        /** A line has a host, its slots, the queue, and after {@code -binding pe} the cores as {@code 0,0:0,1}. */
        private void addQueue(List<String> line, String variable) {
            add(line.getFirst(), line.size() > 1 ? line.get(1) : "", variable);
            if (line.size() > 3 && line.get(3).matches("[0-9]+,[0-9][0-9,:]*")) {
                grant(line.getFirst(), line.get(3).replace(':', ';').replace(',', ':'));
            }
        }

        private void add(String name, String slots, String origin) {
            hosts.add(HostList.host(name, HostList.slots(slots, origin), origin));
        }

        private void grant(String name, String list) {
            cpus.computeIfAbsent(here.unify(new Host(name, 1)).key(), _ -> new ArrayList<>())
                    .add(list);
        }

        private List<List<String>> lines(String variable) {
            try {
                return TextFile.lines(text(variable), variable).stream()
                        .filter(line -> !line.isEmpty())
                        .map(Reader::words)
                        .toList();
            } catch (IOException e) {
                throw unreadable(variable, e);
            }
        }

        private String text(String variable) {
            try {
                return TextFile.read(environment.getOrDefault(variable, ""), Hostfile.MAX_MEBIBYTES);
            } catch (IOException e) {
                throw unreadable(variable, e);
            }
        }

        private static HostException unreadable(String variable, IOException cause) {
            return new HostException("Cannot read the scheduler's file in " + variable + ": " + cause.getMessage()
                    + ". To run outside the allocation, add --mca ras none.");
        }

        private static List<String> words(String text) {
            return List.of(text.strip().split("\\s+", -1));
        }
    }
}
