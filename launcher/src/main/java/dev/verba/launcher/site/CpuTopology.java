package dev.verba.launcher.site;

import dev.verba.engine.bootstrap.HardwareLevel;
import dev.verba.engine.bootstrap.Processors;
import dev.verba.launcher.hosts.CpuList;
import dev.verba.launcher.hosts.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How this host's processors form cores, caches, sockets and memory nodes, as Linux tells it. Units come socket by
 * socket, which is the order in which Open MPI's and MPICH's users number them.
 */
public final class CpuTopology {
    private final Path root;
    private final Processors kernel;
    private final Map<Unit, List<BitSet>> known = new EnumMap<>(Unit.class);

    /** {@code root} holds {@code proc} and {@code sys}. */
    public CpuTopology(Path root) {
        this.root = root;
        this.kernel = new Processors(root);
    }

    /** {@return the processors of each such unit that this process may use, if it has any} */
    List<BitSet> units(Unit unit) throws IOException {
        return units(unit, allowed());
    }

    /** {@return those of these processors that are in each such unit, if it has any} */
    List<BitSet> units(Unit unit, BitSet processors) throws IOException {
        List<BitSet> units = new ArrayList<>();
        for (BitSet whole : all(unit)) {
            if (whole.intersects(processors)) {
                units.add((BitSet) whole.clone());
                units.getLast().and(processors);
            }
        }
        return units;
    }

    BitSet processors(CpuList list) throws IOException {
        BitSet processors = new BitSet();
        for (CpuList.Range range : list.ranges()) {
            BitSet scope = range.socket() == CpuList.ALL
                    ? all(Unit.NODE).getFirst()
                    : pick(all(Unit.SOCKET), range.socket(), "socket", list);
            switch (list.numbers()) {
                case CORES, HWTHREADS -> {
                    Unit unit = list.numbers() == CpuList.Numbers.CORES ? Unit.CORE : Unit.HWTHREAD;
                    List<BitSet> units = units(unit, scope);
                    int last = range.last() == CpuList.ALL ? units.size() - 1 : range.last();
                    for (int index = range.first(); index <= last; index++) {
                        processors.or(pick(units, index, unit.name().toLowerCase(Locale.ROOT), list));
                    }
                }
                case SYSTEM, CORES_OF_SYSTEM -> {
                    BitSet named = new BitSet();
                    named.set(range.first(), range.last() + 1);
                    int missing = named.stream()
                            .filter(cpu -> !scope.get(cpu))
                            .findFirst()
                            .orElse(-1);
                    if (missing >= 0) {
                        throw new IOException("the CPUs " + list.text() + " include " + missing
                                + ", but the job has only " + RankCommand.list(scope) + " there.");
                    }
                    processors.or(range.last() == CpuList.ALL ? scope : named);
                }
            }
        }
        if (list.numbers() == CpuList.Numbers.CORES_OF_SYSTEM) {
            all(Unit.CORE).stream().filter(processors::intersects).forEach(processors::or);
        }
        return processors;
    }

    private static BitSet pick(List<BitSet> units, int index, String name, CpuList list) throws IOException {
        if (index >= units.size()) {
            throw new IOException("the CPUs " + list.text() + " include " + name + " " + index + ", but the job has "
                    + units.size() + " there, which count from 0.");
        }
        return units.get(index);
    }

    private synchronized List<BitSet> all(Unit unit) throws IOException {
        List<BitSet> units = known.get(unit);
        if (units == null) {
            units = new ArrayList<>();
            Unit outer = switch (unit) {
                case NODE, SOCKET, NUMA, PROCESSOR -> Unit.NODE;
                case L3CACHE -> Unit.SOCKET;
                case L2CACHE, CORE -> Unit.L3CACHE;
                case HWTHREAD -> Unit.CORE;
            };
            for (BitSet scope : unit == Unit.NODE ? List.of(machine()) : all(outer)) {
                for (BitSet left = (BitSet) scope.clone(); !left.isEmpty(); left.andNot(units.getLast())) {
                    int first = left.nextSetBit(0);
                    BitSet together = sharing(unit, first, left);
                    together.and(left);
                    together.set(first);
                    units.add(together);
                }
            }
            known.put(unit, units);
        }
        return units;
    }

    /** {@return those of the control group, which a mere affinity, such as taskset gives, does not renumber} */
    private BitSet machine() throws IOException {
        BitSet allowed = allowed();
        BitSet machine = Processors.read(root.resolve("sys/devices/system/cpu/online"), allowed);
        Path membership = root.resolve("proc/self/cpuset");
        String group = Files.exists(membership) ? Files.readString(membership).strip() : "";
        machine.and(Processors.read(root.resolve("sys/fs/cgroup" + group + "/cpuset.cpus.effective"), machine));
        machine.and(Processors.read(root.resolve("sys/fs/cgroup/cpuset" + group + "/cpuset.effective_cpus"), machine));
        machine.or(allowed);
        return machine;
    }

    BitSet allowed() throws IOException {
        if (Files.notExists(root.resolve("proc/self/status"))) {
            throw new IOException("binding needs Linux's /proc. Use --bind-to none.");
        }
        return kernel.allowed();
    }

    private BitSet sharing(Unit unit, int processor, BitSet all) throws IOException {
        return switch (unit) {
            case NODE -> kernel.sharing(HardwareLevel.MACHINE, processor, all);
            case SOCKET -> kernel.sharing(HardwareLevel.PACKAGE, processor, all);
            case NUMA -> kernel.sharing(HardwareLevel.NUMA_NODE, processor, all);
            case L3CACHE -> kernel.sharing(HardwareLevel.L3_CACHE, processor, all);
            case L2CACHE -> {
                // Where the kernel hides its caches, a core is still not split.
                BitSet together = kernel.sharing(HardwareLevel.L2_CACHE, processor, all);
                together.or(sharing(Unit.CORE, processor, all));
                yield together;
            }
            case CORE -> kernel.sharing(HardwareLevel.CORE, processor, all);
            case HWTHREAD, PROCESSOR -> kernel.sharing(HardwareLevel.PROCESSING_UNIT, processor, all);
        };
    }
}
