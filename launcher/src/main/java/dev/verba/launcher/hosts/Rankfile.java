package dev.verba.launcher.hosts;

import dev.verba.engine.params.TextFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file that gives each rank its host and CPUs, in Open MPI's lines such as {@code rank 0=a slot=1:0-2}. */
public record Rankfile(String file, Map<Integer, Line> lines) {
    /** {@code cpus} is null if the line names none. */
    public record Line(Host host, @Nullable CpuList cpus) {}

    private static final Pattern LINE = Pattern.compile("(?i)rank ([0-9]{1,9})=(\\S+)(?: slots?=(.+))?");

    public static Rankfile read(String file, CpuList.Numbers numbers) {
        try {
            return parse(TextFile.plain(TextFile.read(file, Hostfile.MAX_MEBIBYTES), file), file, numbers);
        } catch (IOException e) {
            throw new HostException("Cannot read the rankfile " + e.getMessage() + ".");
        }
    }

    static Rankfile parse(String text, String file, CpuList.Numbers numbers) {
        SortedMap<Integer, Line> lines = new TreeMap<>();
        int number = 0;
        for (String line : Hostfile.withoutComments(text, file).split("\n", -1)) {
            String origin = file + ", line " + ++number;
            Matcher parts = LINE.matcher(Hostfile.tidy(line));
            if (parts.matches()) {
                Host host = HostList.host(parts.group(2), Host.CORES, origin);
                if (host.name().startsWith("^") || host.name().startsWith("+e")) {
                    throw new HostException(origin + ": " + host.name() + " is not one host.");
                }
                CpuList cpus = parts.group(3) == null ? null : CpuList.of(parts.group(3), numbers, origin);
                if (lines.put(Integer.valueOf(parts.group(1)), new Line(host, cpus)) != null) {
                    throw new HostException(origin + ": rank " + parts.group(1) + " has a line already.");
                }
            } else if (!line.isBlank()) {
                throw new HostException(
                        origin + ": expected \"rank N=HOST slot=CORES\" but found \"" + line.strip() + "\".");
            }
        }
        return new Rankfile(file, lines);
    }

    /** {@return the lines of so many ranks from this one on} A count of 0 takes all that are left. */
    public List<Line> from(int firstRank, int count) {
        List<Line> found = new ArrayList<>();
        int end = firstRank + (count > 0 ? count : Math.max(1, lines.size() - firstRank));
        for (int rank = firstRank; rank < end; rank++) {
            Line line = lines.get(rank);
            if (line == null) {
                throw new HostException("The rankfile " + file + " has no line for rank " + rank
                        + ". Give every rank one, counting from 0.");
            }
            found.add(line);
        }
        return found;
    }
}
