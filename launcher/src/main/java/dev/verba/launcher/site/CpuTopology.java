package dev.verba.launcher.site;

import dev.verba.launcher.hosts.CpuList;
import dev.verba.launcher.hosts.Unit;
import java.io.IOException;
import java.nio.file.DirectoryStream;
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
    private static final String ALLOWED = "Cpus_allowed_list:";

    private final Path root;
    private final Map<Unit, List<BitSet>> known = new EnumMap<>(Unit.class);

    /** {@code root} holds {@code proc} and {@code sys}. */
    public CpuTopology(Path root) {
        this.root = root;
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
        BitSet machine = read(root.resolve("sys/devices/system/cpu/online"), allowed);
        Path membership = root.resolve("proc/self/cpuset");
        String group = Files.exists(membership) ? Files.readString(membership).strip() : "";
        machine.and(read(root.resolve("sys/fs/cgroup" + group + "/cpuset.cpus.effective"), machine));
        machine.and(read(root.resolve("sys/fs/cgroup/cpuset" + group + "/cpuset.effective_cpus"), machine));
        machine.or(allowed);
        return machine;
    }

    BitSet allowed() throws IOException {
        Path status = root.resolve("proc/self/status");
        if (Files.notExists(status)) {
            throw new IOException("binding needs Linux's /proc. Use --bind-to none.");
        }
        for (String line : Files.readAllLines(status)) {
            if (line.startsWith(ALLOWED)) {
                BitSet allowed = parse(line.substring(ALLOWED.length()));
                allowed.and(read(root.resolve("sys/devices/system/cpu/online"), allowed));
                return allowed;
            }
        }
        throw new IOException("/proc/self/status does not say which processors may be used");
    }

    /** Where the kernel hides its topology, as in some containers, each processor is a core of the one socket. */
    private BitSet sharing(Unit unit, int processor, BitSet all) throws IOException {
        Path folder = root.resolve("sys/devices/system/cpu/cpu" + processor);
        return switch (unit) {
            case NODE -> (BitSet) all.clone();
            case SOCKET -> read(folder.resolve("topology/core_siblings_list"), all);
            case NUMA -> read(memoryNode(folder).resolve("cpulist"), all);
            case L3CACHE -> read(cache(folder, "3"), all);
            case L2CACHE -> read(cache(folder, "2"), sharing(Unit.CORE, processor, all));
            case CORE -> read(folder.resolve("topology/thread_siblings_list"), new BitSet());
            case HWTHREAD, PROCESSOR -> new BitSet();
        };
    }

    /** {@return the list of those who share a cache of this level, which is missing if there is none} */
    private static Path cache(Path processor, String level) throws IOException {
        for (int index = 0; ; index++) {
            Path cache = processor.resolve("cache/index" + index);
            if (!Files.isReadable(cache.resolve("level"))
                    || Files.readString(cache.resolve("level")).strip().equals(level)) {
                return cache.resolve("shared_cpu_list");
            }
        }
    }

    private static Path memoryNode(Path processor) throws IOException {
        if (Files.isDirectory(processor)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(processor)) {
                for (Path entry : entries) {
                    if (String.valueOf(entry.getFileName()).startsWith("node")) {
                        return entry;
                    }
                }
            }
        }
        return processor;
    }

    private static BitSet read(Path file, BitSet ifMissing) throws IOException {
        String list = Files.isReadable(file) ? Files.readString(file) : "";
        return list.isBlank() ? (BitSet) ifMissing.clone() : parse(list);
    }

    /** Reads {@code 0-3,8}. */
    private static BitSet parse(String list) {
        BitSet processors = new BitSet();
        for (String range : list.strip().split(",", -1)) {
            String[] ends = range.split("-", -1);
            processors.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return processors;
    }
}
