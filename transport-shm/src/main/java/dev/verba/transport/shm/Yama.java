package dev.verba.transport.shm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.os.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The Linux security module that, in its usual mode, lets only a process's ancestors reach its memory. */
final class Yama {
    private static final Path SCOPE = Path.of("/proc/sys/kernel/yama/ptrace_scope");
    private static final String ANCESTORS_ONLY = "1";
    private static final int PR_SET_PTRACER = 0x59616d61;

    private Yama() {}

    /** Admits the launcher's other descendants too. Whether that worked, each of them finds out by trying. */
    static void admitSiblings(Bootstrap job) {
        // A process may always reach its own memory.
        if (!job.isInOneProcess() && scope().equals(ANCESTORS_ONLY)) {
            launcher(ProcessHandle.current()).ifPresent(launcher -> Libc.prctl.call(PR_SET_PTRACER, launcher.pid()));
        }
    }

    /** {@return {@code kernel.yama.ptrace_scope}, which is 0 where the module hinders nothing} */
    static String scope() {
        try {
            return Files.isReadable(SCOPE) ? Files.readAllLines(SCOPE).getFirst() : "0";
        } catch (IOException _) {
            return "0";
        }
    }

    /** {@return the nearest ancestor that is not part of this rank} A wrapper script was given the rank's number too. */
    static Optional<ProcessHandle> launcher(ProcessHandle rank) {
        List<String> number = rankVariables(rank);
        Optional<ProcessHandle> ancestor = rank.parent();
        while (!number.isEmpty()
                && ancestor.isPresent()
                && rankVariables(ancestor.get()).equals(number)) {
            ancestor = ancestor.get().parent();
        }
        return ancestor;
    }

    private static List<String> rankVariables(ProcessHandle process) {
        List<String> found = new ArrayList<>();
        try {
            String all = Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1);
            for (String variable : all.split("\0", -1)) {
                if (variable.startsWith("PMI_RANK=") || variable.startsWith("PMIX_RANK=")) {
                    found.add(variable);
                }
            }
        } catch (IOException _) {
            return List.of(); // Another user's, such as Slurm's daemon.
        }
        Collections.sort(found);
        return found;
    }
}
