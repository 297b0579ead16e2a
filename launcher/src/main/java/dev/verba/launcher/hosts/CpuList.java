package dev.verba.launcher.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Some of a host's CPUs, as in {@code 0-3,8}, {@code 1:0-2} (of socket 1) or {@code 0:*;1:0}. Only the host itself can
 * tell which they are.
 */
public record CpuList(String text, Numbers numbers) {
    /** What the numbers count. Cores and their threads count from 0 in the order of the sockets, as in lstopo. */
    public enum Numbers {
        CORES,
        HWTHREADS,
        /** The system's processors, as in taskset. */
        SYSTEM,
        /** The whole cores of those. */
        CORES_OF_SYSTEM
    }

    /** From {@code first} to {@code last}, which may be {@link #ALL}, within one socket or in {@link #ALL}. */
    public record Range(int socket, int first, int last) {}

    public static final int ALL = -1;

    private static final Pattern RANGE = Pattern.compile(
            "(?:[sp]?(?<socket>[0-9]{1,4}):)?c?(?:\\*|(?<first>[0-9]{1,4})(?:-(?<last>[0-9]{1,4}))?)|s(?<whole>[0-9]{1,4})");

    /** {@return the list, if it is one} */
    public static CpuList of(String text, Numbers numbers, String origin) {
        CpuList list = new CpuList(text.replaceAll("\\s+", "").toLowerCase(Locale.ROOT), numbers);
        boolean bySystem = numbers == Numbers.SYSTEM || numbers == Numbers.CORES_OF_SYSTEM;
        if (list.ranges().isEmpty() || (bySystem && list.ranges().stream().anyMatch(range -> range.socket != ALL))) {
            throw new HostException(origin + ": \"" + text + "\" is not a list of CPUs. Write one such as 0-3,8"
                    + (bySystem ? "." : " or, for cores 0 to 2 of socket 1, 1:0-2."));
        }
        return list;
    }

    /** {@return its ranges in order, or none if it is malformed} A socket holds up to the next one, or to a semicolon. */
    public List<Range> ranges() {
        List<Range> ranges = new ArrayList<>();
        for (String group : text.split(";", -1)) {
            int socket = ALL;
            for (String item : group.split(",", -1)) {
                Matcher parts = RANGE.matcher(item);
                if (!parts.matches()) {
                    return List.of();
                }
                socket = number(parts, "whole", number(parts, "socket", socket));
                int last = number(parts, "last", number(parts, "first", ALL));
                int first = number(parts, "first", 0);
                if (last != ALL && last < first) {
                    return List.of();
                }
                ranges.add(new Range(socket, first, last));
            }
        }
        return ranges;
    }

    /** {@return a list of its own for each CPU, in the order given} */
    public List<CpuList> each() {
        List<CpuList> lists = new ArrayList<>();
        for (Range range : ranges()) {
            String socket = range.socket == ALL ? "" : range.socket + ":";
            if (range.last == ALL) {
                lists.add(new CpuList(socket + "*", numbers));
            }
            for (int cpu = range.first; cpu <= range.last && lists.size() < Host.MAX_RANKS; cpu++) {
                lists.add(new CpuList(socket + cpu, numbers));
            }
        }
        return lists;
    }

    private static int number(Matcher parts, String group, int otherwise) {
        return parts.group(group) == null ? otherwise : Integer.parseInt(parts.group(group));
    }
}
