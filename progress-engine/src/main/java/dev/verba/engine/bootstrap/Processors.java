package dev.verba.engine.bootstrap;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/**
 * What Linux says of a host's processors.
 *
 * @param root holds {@code proc} and {@code sys}
 */
public record Processors(Path root) {
    private static final String ALLOWED = "Cpus_allowed_list:";

    /** {@return those that this process may use} */
    public BitSet allowed() throws IOException {
        for (String line : Files.readAllLines(root.resolve("proc/self/status"), StandardCharsets.ISO_8859_1)) {
            if (line.startsWith(ALLOWED)) {
                BitSet allowed = parse(line.substring(ALLOWED.length()));
                allowed.and(read(root.resolve("sys/devices/system/cpu/online"), allowed));
                return allowed;
            }
        }
        throw new IOException("/proc/self/status does not say which processors may be used");
    }

    /**
     * {@return those that share their instance of the level with that one} Where the kernel hides its topology, as in some
     * containers, each is a core of the one socket, which has {@code all}.
     */
    public BitSet sharing(HardwareLevel level, int processor, BitSet all) throws IOException {
        Path folder = root.resolve("sys/devices/system/cpu/cpu" + processor);
        BitSet alone = new BitSet();
        alone.set(processor);
        return switch (level) {
            case MACHINE -> (BitSet) all.clone();
            case PACKAGE -> read(folder.resolve("topology/core_siblings_list"), all);
            case NUMA_NODE -> read(memoryNode(folder).resolve("cpulist"), all);
            case L3_CACHE -> read(cache(folder, "3").resolve("shared_cpu_list"), all);
            case L2_CACHE -> read(cache(folder, "2").resolve("shared_cpu_list"), alone);
            case L1_CACHE -> read(cache(folder, "1").resolve("shared_cpu_list"), alone);
            case CORE -> read(folder.resolve("topology/thread_siblings_list"), alone);
            case PROCESSING_UNIT -> alone;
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

    private static Path cache(Path processor, String level) throws IOException {
        for (int index = 0; ; index++) {
            Path cache = processor.resolve("cache/index" + index);
            Path said = cache.resolve("level");
            if (!Files.isReadable(said) || Files.readString(said).strip().equals(level)) {
                return cache;
            }
        }
    }

    /** {@return the processors that one of the kernel's files lists} */
    public static BitSet read(Path file, BitSet ifMissing) throws IOException {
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
