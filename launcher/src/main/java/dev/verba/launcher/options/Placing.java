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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where some ranks are to run, by the options of one program or the hints of one spawned command. */
public final class Placing {
    private final List<Use> uses;
    private final Map<String, String> texts;
    private final MappingOptions mapping;
    private final Map<String, Binding> ofHosts = new HashMap<>();
    private boolean withColons;

    /** {@code texts} keeps the hostfiles that have been read, by name, since one may be a pipe. */
    Placing(List<Use> uses, Map<String, String> texts) {
        this.texts = texts;
        this.uses = uses;
        this.mapping = new MappingOptions(uses);
    }

    /** The keys are the standard's, Open MPI's and MPICH's. */
    static Placing ofHints(Map<String, String> hints) {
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
        return new Placing(uses, new HashMap<>());
    }

    /** It reads the hostfiles, and so comes before {@link #mapping}. */
    HostRequest hosts() {
        List<Host> list = new ArrayList<>();
        for (Use use : uses) {
            if (use.option() == Option.HOSTS || use.option() == Option.MPICH_HOSTS) {
                list.addAll(HostList.parse(use.value()));
            }
        }
        Use known = Section.only(uses, Option.DEFAULT_HOSTFILE);
        Use file = Section.only(uses, Option.HOSTFILE, Option.MACHINEFILE, Option.MPICH_HOSTFILE);
        List<Host> hostfile = List.of();
        if (mapping.sequenceFile != null) {
            hostfile = read(mapping.sequenceFile, 1);
        } else if (file != null) {
            hostfile = read(file.value(), file.option() == Option.MPICH_HOSTFILE ? 1 : Host.CORES);
            withColons = Pattern.compile("(?m)^\\h*[\\w.@-]+:[0-9]+(\\s|$)")
                    .matcher(text(file.value()))
                    .find();
        }
        return new HostRequest(
                known == null ? List.of() : read(known.value(), Host.CORES), hostfile, list, mapping.skipsThisHost);
    }

    private List<Host> read(String file, int defaultSlots) {
        return Hostfile.parse(text(file), file, defaultSlots);
    }

    private String text(String file) {
        return texts.computeIfAbsent(file, Hostfile::text);
    }

    /** {@code byNodeFile} is whether the hosts come from a scheduler's list of slots alone, whose order then holds. */
    Mapping mapping(boolean byNodeFile) {
        return mapping.mapping(byNodeFile, withColons);
    }

    /** It reads the file. */
    @Nullable
    Rankfile rankfile() {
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
    Binding binding(Host host) {
        return ofHosts.computeIfAbsent(host.binding(), own -> {
            List<Use> all = new ArrayList<>(uses);
            if (!own.isEmpty()) {
                all.add(new Use(Option.BIND_TO, "binding= of the host " + host.name(), List.of(own)));
            }
            return new BindingOptions(all).binding();
        });
    }
}
