package dev.verba.launcher.options;

import dev.verba.launcher.hosts.CpuList;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.HostList;
import dev.verba.launcher.hosts.HostRequest;
import dev.verba.launcher.hosts.Hostfile;
import dev.verba.launcher.hosts.Mapping;
import dev.verba.launcher.hosts.Rankfile;
import dev.verba.launcher.options.Section.Use;
import dev.verba.launcher.site.Binding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where some ranks are to run, by the options of one program or the hints of one spawned command. */
public final class Placing {
    private final List<Use> uses;
    private final MappingOptions mapping;
    private final Map<String, Binding> ofHosts = new HashMap<>();

    Placing(List<Use> uses) {
        this.uses = uses;
        this.mapping = new MappingOptions(uses);
    }

    /** The keys are the standard's, Open MPI's and MPICH's. */
    public static Placing ofHints(Map<String, String> hints) {
        List<Use> uses = new ArrayList<>();
        new TreeMap<>(hints).forEach((key, value) -> {
            Option option = switch (key) {
                case "host", "hosts", "add-host" -> Option.HOSTS;
                case "hostfile", "machinefile", "add-hostfile" -> Option.HOSTFILE;
                case "map_by", "mapby" -> Option.MAP_BY;
                case "rank_by", "rankby" -> Option.RANK_BY;
                case "bind_to", "bindto" -> Option.BIND_TO;
                case "npernode" -> Option.PER_NODE;
                case "pernode" -> value.matches("(?i)false|no|0") ? Option.HARMLESS : Option.ONE_PER_NODE;
                case "ppr" -> Option.PER_UNIT;
                default -> Option.HARMLESS;
            };
            uses.add(new Use(option, "The hint " + key, List.of(value)));
        });
        return new Placing(uses);
    }

    /** It reads the hostfiles. */
    public HostRequest hosts() {
        List<Host> list = new ArrayList<>();
        for (Use use : uses) {
            if (use.option() == Option.HOSTS || use.option() == Option.MPICH_HOSTS) {
                list.addAll(HostList.parse(use.value()));
            }
        }
        Use known = Section.only(uses, Option.DEFAULT_HOSTFILE);
        Use file = Section.only(uses, Option.HOSTFILE, Option.MACHINEFILE, Option.MPICH_HOSTFILE);
        List<Host> hostfile = mapping.sequenceFile != null
                ? Hostfile.read(mapping.sequenceFile, 1)
                : file == null
                        ? List.of()
                        : Hostfile.read(file.value(), file.option() == Option.MPICH_HOSTFILE ? 1 : Host.CORES);
        return new HostRequest(
                known == null ? List.of() : Hostfile.read(known.value(), Host.CORES),
                hostfile,
                list,
                mapping.skipsThisHost);
    }

    /** {@code byScheduler} is whether the hosts are a scheduler's alone, whose order of slots then holds. */
    public Mapping mapping(boolean byScheduler) {
        return mapping.mapping(byScheduler);
    }

    /** It reads the file. */
    public @Nullable Rankfile rankfile() {
        if (mapping.rankfile == null) {
            return null;
        }
        CpuList.Numbers numbers = mapping.threadsAreCpus ? CpuList.Numbers.HWTHREADS : CpuList.Numbers.CORES;
        if (Section.has(uses, Option.PHYSICAL_CPUS)) {
            numbers = mapping.threadsAreCpus ? CpuList.Numbers.SYSTEM : CpuList.Numbers.CORES_OF_SYSTEM;
        }
        return Rankfile.read(mapping.rankfile, numbers);
    }

    /** {@return the binding on a host, whose own policy beats the job's} */
    public Binding binding(Host host) {
        return ofHosts.computeIfAbsent(host.binding(), own -> {
            List<Use> all = new ArrayList<>(uses);
            if (!own.isEmpty()) {
                all.add(new Use(Option.BIND_TO, "binding= of the host " + host.name(), List.of(own)));
            }
            return new BindingOptions(all).binding();
        });
    }
}
