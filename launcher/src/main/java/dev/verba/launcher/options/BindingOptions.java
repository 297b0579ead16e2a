package dev.verba.launcher.options;

import dev.verba.launcher.hosts.CpuList;
import dev.verba.launcher.hosts.Host;
import dev.verba.launcher.hosts.Unit;
import dev.verba.launcher.options.Section.Use;
import dev.verba.launcher.site.Binding;
import dev.verba.launcher.site.Binding.Overload;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the options on binding come down to, with those on mapping. */
final class BindingOptions {
    private static final String POLICIES = "none, core, hwthread, socket, numa, l2cache, l3cache, cpu-list, rr or"
            + " user:CPU+CPU,CPU, and then perhaps a count, :no-overload or :REPORT";

    private final MappingOptions mapping;
    private final List<CpuList> cpus = new ArrayList<>();
    private @Nullable Unit boundTo;
    private int unitsBound = 1;
    private Overload overload = Overload.SHARE;
    private boolean overloadAllowed;
    private boolean reported;
    private boolean inListOrder;

    BindingOptions(List<Use> uses) {
        mapping = new MappingOptions(uses);
        inListOrder = mapping.inListOrder;
        Use policy = null;
        for (Use use : uses) {
            switch (use.option()) {
                case BIND_TO -> policy = use;
                case BIND_TO_CORE -> policy = new Use(use.option(), use.name(), List.of("core"));
                case BIND_TO_SOCKET -> policy = new Use(use.option(), use.name(), List.of("socket"));
                case BIND_TO_NONE -> policy = new Use(use.option(), use.name(), List.of("none"));
                case REPORT_BINDINGS -> reported = true;
                case DISPLAY -> reported |= use.parts().stream().anyMatch(part -> part.startsWith("bind"));
                case MEMORY_BINDING -> {
                    if (!List.of("none", "firsttouch", "default").contains(use.value())) {
                        throw use.refusal("none or firsttouch (for more, start the program with numactl)");
                    }
                }
                default -> {}
            }
        }
        if (policy != null) {
            bindTo(policy);
        }
    }

    /** As in Open MPI, mapping to some cores a rank, or to a part of the host, binds to them unless the user says otherwise. */
    Binding binding() {
        Unit cpu = mapping.threadsAreCpus ? Unit.HWTHREAD : Unit.CORE;
        Unit to = boundTo != null ? boundTo : mapping.coresPerRank > 0 ? cpu : mapping.unit;
        Overload crowded = boundTo == null && mapping.coresPerRank == 0 && to != Unit.NODE ? Overload.UNBIND : overload;
        List<CpuList> lists = cpus;
        if (mapping.cpuList != null) {
            if (!cpus.isEmpty()) {
                throw new UsageException(mapping.cpuList.name() + " and user: both name CPUs. Keep one.");
            }
            CpuList.Numbers numbers =
                    mapping.threadsAreCpus || to == Unit.HWTHREAD ? CpuList.Numbers.HWTHREADS : CpuList.Numbers.CORES;
            CpuList list = CpuList.of(mapping.cpuList.value(), numbers, mapping.cpuList.name());
            lists = inListOrder ? list.each() : List.of(list);
            if (inListOrder && mapping.coresPerRank > 1) {
                throw new UsageException("An ordered list gives each rank one CPU. Leave out :ordered, or PE.");
            } else if (inListOrder) {
                to = Unit.NODE;
                crowded = overloadAllowed ? Overload.SHARE : Overload.REFUSE;
            } else if (to == Unit.NODE) {
                crowded = Overload.SHARE;
            }
        }
        int count = to.compareTo(Unit.CORE) >= 0 ? Math.max(mapping.coresPerRank, unitsBound) : unitsBound;
        return new Binding(
                to, count, to == Unit.NODE ? Binding.Spread.NONE : mapping.spread(), lists, crowded, reported);
    }

    private void bindTo(Use use) {
        List<String> words = use.parts();
        String policy = words.getFirst();
        if (policy.equals("user")) {
            boundTo = Unit.NODE;
            for (String each : words.subList(Math.min(1, words.size() - 1), words.size())) {
                cpus.add(CpuList.of(each.replace('+', ','), CpuList.Numbers.SYSTEM, use.name()));
            }
            return;
        }
        boolean toList = policy.equals("cpu-list") || policy.equals("cpulist");
        if (toList && mapping.cpuList == null) {
            throw new UsageException(use.name() + " " + policy + " needs the list, as in --cpu-list 0,2.");
        }
        boundTo = switch (policy) {
            case "" -> null;
            case "none", "slot", "cpu-list", "cpulist" -> Unit.NODE;
            case "rr" -> Unit.PROCESSOR;
            default -> MappingOptions.unit(policy, use, POLICIES);
        };
        for (String modifier : words.subList(1, words.size())) {
            switch (modifier) {
                case "report" -> reported = true;
                case "no-overload" -> overload = Overload.REFUSE;
                case "overload-allowed", "overload" -> overloadAllowed = true;
                case "if-supported" -> {}
                default -> {
                    if (modifier.equals("ordered") && toList) {
                        inListOrder = true;
                    } else if (modifier.matches("[0-9]+")) {
                        unitsBound = Section.number(use.name(), modifier, 1, Host.MAX_RANKS); // MPICH's core:2
                    } else {
                        throw use.refusal(POLICIES);
                    }
                }
            }
        }
    }
}
