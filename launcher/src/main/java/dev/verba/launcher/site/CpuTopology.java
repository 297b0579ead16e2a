package dev.verba.launcher.site;

import dev.verba.launcher.hosts.Unit;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** How the processors that this process may use form cores, sockets and memory nodes, as Linux tells it. */
final class CpuTopology {
    private static final String ALLOWED = "Cpus_allowed_list:";

    private final Path root;
    private final Map<Unit, List<BitSet>> known = new EnumMap<>(Unit.class);

    /** {@code root} holds {@code proc} and {@code sys}. */
    CpuTopology(Path root) {
        this.root = root;
    }

    /** {@return the allowed processors of each such unit that has any} */
    List<BitSet> units(Unit unit) throws IOException {
        List<BitSet> units = known.get(unit);
        if (units == null) {
            units = new ArrayList<>();
            for (BitSet left = allowed(); !left.isEmpty(); left.andNot(units.getLast())) {
                int first = left.nextSetBit(0);
                BitSet together = sharing(unit, first, left);
                together.and(left);
                together.set(first);
                units.add(together);
            }
            known.put(unit, units);
        }
        return units;
    }

    private BitSet allowed() throws IOException {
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
            case CORE -> read(folder.resolve("topology/thread_siblings_list"), new BitSet());
            case HWTHREAD -> new BitSet();
        };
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
        return Files.exists(file) ? parse(Files.readString(file)) : (BitSet) ifMissing.clone();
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
