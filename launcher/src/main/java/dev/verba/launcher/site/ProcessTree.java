package dev.verba.launcher.site;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verba.engine.bootstrap.mpiexec.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A rank's process and its descendants at one moment, and which of them a signal is for.
 *
 * @param isJava whether the root is a JVM, or about to become one
 * @param members the root too
 */
record ProcessTree(Process root, boolean isJava, List<ProcessHandle> members) {
    ProcessTree(Process root, boolean isJava) {
        this(root, isJava, List.of());
    }

    /** {@return the same ranks with the members that they have now, from one look at all processes} */
    static Collection<ProcessTree> now(Collection<ProcessTree> ranks) {
        Map<Long, ProcessTree> trees = new HashMap<>();
        ranks.forEach(rank -> trees.put(rank.root.pid(), new ProcessTree(rank.root, rank.isJava, new ArrayList<>())));
        for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
            for (var at = Optional.of(process); at.isPresent(); at = at.get().parent()) {
                ProcessTree tree = trees.get(at.get().pid());
                if (tree != null) {
                    tree.members.add(process);
                    break;
                }
            }
        }
        return trees.values();
    }

    /** {@return what to give {@code kill}: process numbers, and minus that of a group} */
    List<Long> targets(String signal, boolean sparesChildren) {
        if (signal.equals(SignalRules.STOP) || signal.equals(SignalRules.CONTINUE)) {
            // Some members have left the group, and some of the group are no longer descendants.
            List<Long> all = new ArrayList<>(numbers(members));
            all.add(-root.pid());
            return all;
        }
        if (!signal.startsWith("USR") || !(isJava || members.stream().anyMatch(ProcessTree::isJvm))) {
            return List.of(sparesChildren ? root.pid() : -root.pid());
        }
        // The signal would kill a JVM that has no handler, and equally the script that waits for it.
        List<ProcessHandle> handling = members.stream()
                .filter(member -> (!sparesChildren || member.pid() == root.pid()) && handles(member, signal))
                .toList();
        boolean inJava = handling.stream().anyMatch(ProcessTree::isJvm);
        return numbers(handling.stream()
                .filter(member -> !inJava || isJvm(member) || !handlesOnlyToDie(member))
                .toList());
    }

    /**
     * {@return whether SIGTERM would end the root at once, and not a process that it waits for} The root's pipes close
     * with it, and would lose the last words of a JVM under a script.
     */
    boolean rootWouldDieFirst() {
        return !handles(root.toHandle(), "TERM") && members.stream().anyMatch(member -> handles(member, "TERM"));
    }

    List<ProcessHandle> withoutRoot() {
        return members.stream().filter(member -> member.pid() != root.pid()).toList();
    }

    static List<Long> numbers(List<ProcessHandle> processes) {
        return processes.stream().map(ProcessHandle::pid).toList();
    }

    /** A process that nobody has waited for still counts as alive. */
    static boolean runs(ProcessHandle process) {
        return process.isAlive() && !status(process, "State").startsWith("Z");
    }

    private static boolean isJvm(ProcessHandle process) {
        return process.info().command().orElse("").endsWith("/java");
    }

    /** A bash with a trap for EXIT catches every fatal signal, even one that no script expects. */
    private static boolean handlesOnlyToDie(ProcessHandle process) {
        return handles(process, "SYS") && handles(process, "VTALRM");
    }

    /** Where the system does not say, any process may. */
    private static boolean handles(ProcessHandle process, String signal) {
        String mask = status(process, "SigCgt");
        return mask.isEmpty() || (Long.parseUnsignedLong(mask, 16) >>> (Signals.number(signal) - 1) & 1) != 0;
    }

    /** {@return a field of proc(5)'s status, or nothing} */
    private static String status(ProcessHandle process, String field) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"), ISO_8859_1).stream()
                    .filter(line -> line.startsWith(field + ":"))
                    .map(line -> line.substring(field.length() + 1).strip())
                    .findFirst()
                    .orElse("");
        } catch (IOException _) {
            return "";
        }
    }
}
