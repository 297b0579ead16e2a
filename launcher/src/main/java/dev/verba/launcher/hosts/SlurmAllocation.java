package dev.verba.launcher.hosts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the hosts and slots that Slurm has given to the job around this process. */
public final class SlurmAllocation {
    private static final String NODES = "SLURM_JOB_NODELIST";

    private SlurmAllocation() {}

    /** {@return whether this is the environment of a process inside an allocation} */
    public static boolean surrounds(Map<String, String> environment) {
        return !nodeList(environment).isEmpty();
    }

    public static List<Host> hosts(Map<String, String> environment) {
        List<String> names = names(nodeList(environment));
        List<Integer> slots = Collections.nCopies(names.size(), Host.CORES);
        // Inside a step, such as an interactive shell's, the tasks are the step's and may not cover the job's nodes.
        for (String variable : List.of("SLURM_JOB_CPUS_PER_NODE", "SLURM_TASKS_PER_NODE")) {
            String text = environment.getOrDefault(variable, "");
            List<Integer> counts = text.isEmpty() ? List.of() : counts(text, variable);
            slots = counts.size() == names.size() ? counts : slots;
        }
        List<Host> hosts = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            hosts.add(HostList.host(names.get(i), slots.get(i), NODES));
        }
        return hosts;
    }

    private static String nodeList(Map<String, String> environment) {
        return environment
                .getOrDefault(NODES, environment.getOrDefault("SLURM_NODELIST", ""))
                .strip();
    }

    /** Expands {@code n[01-03,07],r[0-1]b[0-3]}. */
    public static List<String> names(String list) {
        List<String> names = new ArrayList<>();
        Matcher piece = Pattern.compile("([\\w.-]+)|\\[([0-9,-]+)]|,|$").matcher(list);
        List<String> stems = List.of("");
        for (int at = 0; ; at = piece.end()) {
            if (!piece.region(at, list.length()).lookingAt()) {
                throw senseless(NODES, list);
            }
            if (piece.group(1) != null) {
                stems = product(stems, List.of(piece.group(1)));
            } else if (piece.group(2) != null) {
                stems = product(stems, numbers(piece.group(2), list));
            } else {
                requireFew((long) names.size() + stems.size());
                names.addAll(stems);
                stems = List.of("");
                if (piece.group().isEmpty()) {
                    return names;
                }
            }
        }
    }

    private static List<String> product(List<String> stems, List<String> endings) {
        requireFew((long) stems.size() * endings.size());
        List<String> names = new ArrayList<>();
        for (String stem : stems) {
            for (String ending : endings) {
                if (stem.length() + ending.length() > 255) {
                    throw new HostException(NODES + " has a name of more than 255 characters.");
                }
                names.add(stem + ending);
            }
        }
        return names;
    }

    /** Leading zeros in the first number of a range fix the width of all. */
    private static List<String> numbers(String ranges, String list) {
        List<String> numbers = new ArrayList<>();
        for (String range : ranges.split(",", -1)) {
            if (!range.matches("[0-9]{1,18}(-[0-9]{1,18})?")) {
                throw senseless(NODES, list);
            }
            String[] ends = range.split("-", -1);
            long first = Long.parseLong(ends[0]);
            long last = Long.parseLong(ends[ends.length - 1]);
            if (last < first) {
                throw senseless(NODES, list);
            }
            requireFew(numbers.size() + last - first + 1);
            for (long number = first; number <= last; number++) {
                String digits = Long.toString(number);
                numbers.add("0".repeat(Math.max(0, ends[0].length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    /** Expands {@code 4(x2),1}. */
    private static List<Integer> counts(String text, String variable) {
        List<Integer> counts = new ArrayList<>();
        Pattern form = Pattern.compile("([0-9]+)(?:\\(x([0-9]{1,9})\\))?");
        for (String item : text.split(",", -1)) {
            Matcher parts = form.matcher(item);
            if (!parts.matches()) {
                throw senseless(variable, text);
            }
            int times = parts.group(2) == null ? 1 : Integer.parseInt(parts.group(2));
            requireFew((long) counts.size() + times);
            counts.addAll(Collections.nCopies(times, HostList.slots(parts.group(1), variable)));
        }
        return counts;
    }

    private static void requireFew(long hosts) {
        if (hosts > Host.MAX_HOSTS) {
            throw new HostException("The Slurm allocation has more than the limit of " + Host.MAX_HOSTS + " hosts.");
        }
    }

    private static HostException senseless(String variable, String value) {
        return new HostException("Slurm's variable " + variable + " makes no sense: \"" + value + "\".");
    }
}
